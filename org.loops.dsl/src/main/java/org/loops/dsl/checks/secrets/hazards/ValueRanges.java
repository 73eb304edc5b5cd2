package org.loops.dsl.checks.secrets.hazards;

import java.math.BigInteger;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.OperatorTerms;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.TermPool;
import org.loops.dsl.term.WordRange;

/**
 * The values that registers and {@code inline} variables can have even on a mispredicted path. So
 * {@code n &= 7} puts {@code n} between 0 and 7, but {@code if (n < 8)} says nothing of it. A word
 * is read as unsigned.
 */
record ValueRanges(Map<Variable, WordRange> known) {
  /** An {@code int} counts as unknown beyond this, so that no operation wraps at twice the size. */
  private static final int INT_BITS = 256;

  ValueRanges copy() {
    return new ValueRanges(new HashMap<>(known));
  }

  /** A range that a loop widens is given up, so that the loop settles. */
  void join(ValueRanges other, boolean isLoop) {
    known.keySet().retainAll(other.known.keySet());
    if (isLoop) {
      known
          .keySet()
          .removeIf(each -> !known.get(each).union(other.known.get(each)).equals(known.get(each)));
    }
    known.replaceAll((variable, range) -> range.union(other.known.get(variable)));
  }

  /** A stray store can change a variable in memory. */
  void set(Variable variable, Optional<WordRange> range) {
    boolean isKept = variable.storage() == Storage.REG || variable.storage() == Storage.INLINE;
    known.compute(variable, (key, old) -> range.filter(each -> isKept).orElse(null));
  }

  Optional<BigInteger> valueOf(Expr value) {
    return of(value).filter(range -> range.min().equals(range.max())).map(WordRange::min);
  }

  /** Nothing for what is no number, or may be any number of its type. */
  Optional<WordRange> of(Expr value) {
    if (value.type() instanceof Type.Word word) {
      return computed(value)
          .map(range -> range.read(word.bits(), false))
          .filter(range -> !range.equals(WordRange.whole(word.bits(), false)));
    }
    return value.type() instanceof Type.Int
        ? computed(value).filter(range -> range.fits(INT_BITS, true))
        : Optional.empty();
  }

  private Optional<WordRange> computed(Expr value) {
    if (value instanceof Expr.Constant constant) {
      return Optional.of(new WordRange(constant.value(), constant.value()));
    }
    if (value instanceof Place.Var whole) {
      return Optional.ofNullable(known.get(whole.variable()));
    }
    if (value instanceof Expr.Conditional choice) {
      Optional<WordRange> otherwise =
          given(Values.is(choice.condition(), false), choice.otherwise());
      return given(choice.condition(), choice.then()).flatMap(then -> otherwise.map(then::union));
    }
    if (value instanceof Expr.Convert convert) {
      Term operand = termOf(convert.operand(), of(convert.operand()), new TermPool());
      return rangeOf(convert, OperatorTerms.convert(convert, operand, bitsOf(convert)));
    }
    return value instanceof Expr.Binary node && node.lanes() == 1
        ? computed(node)
        : Optional.empty();
  }

  private Optional<WordRange> computed(Expr.Binary node) {
    Optional<WordRange> left = of(node.left());
    Optional<WordRange> right = of(node.right());
    boolean isInt = node.type() instanceof Type.Int;
    // An unknown `int` may not fit its term, but a mask that is not negative still bounds it.
    boolean isMasked =
        node.op() == BinaryOp.AND
            && left.or(() -> right).filter(mask -> mask.min().signum() >= 0).isPresent();
    boolean hasOperands =
        (isInt && !isMasked)
            ? left.isPresent() && right.isPresent()
            : left.isPresent() || right.isPresent();
    if (!hasOperands || !agreesWithProcessor(node, right)) {
      return Optional.empty();
    }
    TermPool pool = new TermPool();
    Term first = termOf(node.left(), left, pool);
    return rangeOf(node, OperatorTerms.binary(node, first, termOf(node.right(), right, pool)));
  }

  /** On a mispredicted path, a count may be too large for a shift, and a divisor may be 0. */
  private static boolean agreesWithProcessor(Expr.Binary node, Optional<WordRange> right) {
    if (node.op().isShift()) {
      WordRange counts =
          WordRange.of(0, (node.type() instanceof Type.Word word ? word.bits() : Long.SIZE) - 1L);
      return right.map(counts::union).equals(Optional.of(counts));
    }
    return (node.op() != BinaryOp.DIVIDE && node.op() != BinaryOp.REMAINDER)
        || right.filter(divisor -> divisor.min().signum() > 0).isPresent();
  }

  private static Term termOf(Expr value, Optional<WordRange> range, TermPool pool) {
    int bits = bitsOf(value);
    WordRange all = range.orElseGet(() -> WordRange.whole(bits, false));
    return all.min().equals(all.max())
        ? Term.constant(all.min(), bits)
        : pool.variable("", bits, all);
  }

  private static Optional<WordRange> rangeOf(Expr value, Term term) {
    return Optional.of(term.range(/* signed= */ value.type() instanceof Type.Int));
  }

  private static int bitsOf(Expr value) {
    return value.type() instanceof Type.Word word ? word.bits() : 2 * INT_BITS;
  }

  /** Of one arm of a conditional move. In {@code n < 8 ? n : 0}, the first is at most 7. */
  private Optional<WordRange> given(Expr condition, Expr value) {
    Optional<WordRange> own = of(value);
    if (!(condition instanceof Expr.Binary test && test.op().isComparison() && !test.signed())) {
      return own;
    }
    Expr.Binary bound = isSameVariable(test.right(), value) ? test.mirrored() : test;
    if (!isSameVariable(bound.left(), value) || !bound.operandType().equals(value.type())) {
      return own;
    }
    Optional<BigInteger> most =
        switch (bound.op()) {
          case LESS -> of(bound.right()).map(limit -> limit.max().subtract(BigInteger.ONE));
          case LESS_OR_EQUAL, EQUAL -> of(bound.right()).map(WordRange::max);
          default -> Optional.empty();
        };
    WordRange all = own.orElseGet(() -> WordRange.whole(bitsOf(value), false));
    return most.map(limit -> new WordRange(all.min(), all.max().min(limit).max(all.min())))
        .or(() -> own);
  }

  private static boolean isSameVariable(Expr one, Expr other) {
    return Values.isRegister(one)
        && other instanceof Place.Var whole
        && whole.variable() == ((Place.Var) one).variable();
  }
}
