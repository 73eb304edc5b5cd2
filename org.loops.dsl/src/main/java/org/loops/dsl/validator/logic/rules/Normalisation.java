package org.loops.dsl.validator.logic.rules;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.TermPool;
import org.loops.dsl.term.TwosComplement;
import org.loops.dsl.term.WordRange;

/**
 * The validator's own rules. They give an operator and the instructions that a compiler chooses for
 * it the same term, so that most of a proof is a comparison of two pointers. Trusted.
 */
public enum Normalisation implements TermPool.Rule {
  /** The low byte of a 32-bit sum is the sum of the low bytes. */
  NARROW_OPERATION,
  /** A quotient of two extended words is the extended quotient, as far as the low bits go. */
  NARROW_QUOTIENT,
  /** Zeros, or copies of the sign, above a word are an extension. */
  EXTENSION,
  /** A constant count has a fixed width, and rotates left. Any other loses what does not count. */
  SHIFT_COUNT,
  /** {@code x ^ -1} is {@code !x}, and {@code !x ^ y} is {@code !(x ^ y)}. */
  COMPLEMENT,
  /** {@code (x & 63) & 31} is {@code x & 31}. */
  TWO_MASKS,
  /** A mask with zeros on top works on the bits below those, as a narrower instruction does. */
  LOW_MASK,
  /**
   * A word that is cut where it has only zeros or copies of its sign, and then extended, is that
   * word.
   */
  NEEDLESS_CUT,
  /** A bitwise operation on conditions that were made words is one on the conditions. */
  CONDITIONS_AS_WORDS,
  /** {@code (x ^ y) ^ y} is {@code x}, however long both are. So two registers are exchanged. */
  UNDONE,
  /** {@code x < 8 && x != 7} is {@code x < 7}. */
  TIGHTER_BOUND,
  /** The constant of a sum comes last: {@code (x + 1) + (y + 2)} is {@code (x + y) + 3}. */
  CONSTANT_SUMMAND,
  /** An exact sum or product, such as an index or an {@code int}, extends its operands instead. */
  EXACT_OPERATION,
  /** The constant of a product comes last too. */
  CONSTANT_FACTOR,
  /** A comparison has its constant on the right, and {@code x < 1} is {@code x == 0}. */
  CONSTANT_BOUND,
  /** Extended words compare as the words do. */
  NARROW_COMPARISON,
  /** {@code x < y || x == y} is {@code !(y < x)}. */
  LESS_OR_EQUAL,
  /** {@code c ? 1 : 0} is {@code c}, extended, and {@code (c ? 3 : 4) == 3} is {@code c}. */
  CHOICE_OF_CONSTANTS,
  /** {@code x == y ? y : x} is {@code x}, also where that is extended. */
  NEEDLESS_CHOICE,
  /** A minimum or a maximum compares the older of its operands with the younger. */
  EXTREME,
  /** Conditions are joined by {@code &&} and {@code !} alone. */
  CONNECTIVES;

  private static final int COUNT_BITS = 16;

  @Override
  public Optional<Term> apply(Term term) {
    Op op = term.op();
    Term left = term.operand(0);
    Term right = term.operand(term.operands().size() - 1);
    return switch (this) {
      case NARROW_OPERATION -> op == Op.EXTRACT ? narrowed(left, term) : Optional.empty();
      case NARROW_QUOTIENT ->
          op == Op.EXTRACT
              ? quotient(left, term.low() + term.bits())
                  .map(narrow -> narrow.extract(term.low(), term.bits()))
              : Optional.empty();
      case EXTENSION -> op == Op.CONCAT ? extension(term, right) : Optional.empty();
      case SHIFT_COUNT -> op.isShift() ? shift(op, left, right) : Optional.empty();
      case COMPLEMENT -> op == Op.XOR ? complement(left, right) : Optional.empty();
      case TWO_MASKS ->
          op == Op.AND && right.isConstant() && left.op() == op && left.operand(1).isConstant()
              ? Optional.of(left.operand(0).and(left.operand(1).and(right)))
              : Optional.empty();
      case LOW_MASK -> op == Op.AND && right.isConstant() ? masked(left, right) : Optional.empty();
      case NEEDLESS_CUT ->
          (op == Op.ZERO_EXTEND || op == Op.SIGN_EXTEND)
                  && left.op() == Op.EXTRACT
                  && left.low() == 0
                  && fits(left.operand(0), left.bits(), op.isSigned())
              ? Optional.of(left.operand(0).resize(term.bits(), op.isSigned()))
              : Optional.empty();
      case CONSTANT_SUMMAND ->
          op == Op.ADD || op == Op.SUBTRACT ? summed(op, left, right) : Optional.empty();
      case EXACT_OPERATION ->
          (op == Op.ZERO_EXTEND || op == Op.SIGN_EXTEND)
                  && (term.bits() == Long.SIZE || Integer.bitCount(left.bits()) > 1)
              ? widened(left, term.bits(), op.isSigned())
              : Optional.empty();
      case CONDITIONS_AS_WORDS ->
          op.isBitwise() && isCondition(left) && isCondition(right)
              ? Optional.of(left.bit(0).apply(op, right.bit(0)).resize(term.bits(), false))
              : Optional.empty();
      case UNDONE ->
          op == Op.XOR || op == Op.ADD
              ? undone(op, left, right).or(() -> undone(op, right, left))
              : Optional.empty();
      case TIGHTER_BOUND ->
          op == Op.AND ? tighter(left, right).or(() -> tighter(right, left)) : Optional.empty();
      case CONSTANT_FACTOR ->
          op == Op.MULTIPLY ? scaled(left, right).or(() -> scaled(right, left)) : Optional.empty();
      case CONSTANT_BOUND -> isLess(term) ? bounded(left, right, op.isSigned()) : Optional.empty();
      case NARROW_COMPARISON -> op.isComparison() ? compared(op, left, right) : Optional.empty();
      case LESS_OR_EQUAL ->
          op == Op.AND && left.op() == Op.NOT && right.op() == Op.NOT
              ? greater(left.operand(0), right.operand(0))
                  .or(() -> greater(right.operand(0), left.operand(0)))
              : Optional.empty();
      case CHOICE_OF_CONSTANTS -> choice(term, left, right);
      case NEEDLESS_CHOICE ->
          op == Op.SELECT
                  && right.bits() > 1
                  && left.op() == Op.EQUAL
                  && left.equals(right.equalTo(term.operand(1)))
              ? Optional.of(right)
              : Optional.empty();
      case EXTREME ->
          op == Op.SELECT && isLess(left)
              ? extreme(left, term.operand(1), right)
              : Optional.empty();
      case CONNECTIVES -> left.bits() == 1 ? connective(term, left, right) : Optional.empty();
    };
  }

  private static Optional<Term> narrowed(Term word, Term extract) {
    int low = extract.low();
    int bits = extract.bits();
    boolean commutes =
        switch (word.op()) {
          case NOT, AND, OR, XOR, SELECT -> true;
          case ADD, SUBTRACT, MULTIPLY, SHIFT_LEFT -> low == 0;
          default -> false;
        };
    if (!commutes) {
      return Optional.empty();
    }
    Term last = word.operand(word.operands().size() - 1);
    if (word.op() == Op.SELECT) {
      return Optional.of(
          word.operand(0).select(word.operand(1).extract(low, bits), last.extract(low, bits)));
    }
    Term first = word.operand(0).extract(low, bits);
    return Optional.of(
        word.op() == Op.NOT
            ? first.not()
            : first.apply(word.op(), word.op().isShift() ? last : last.extract(low, bits)));
  }

  /** The same division at the narrowest width of at least so many bits that holds its operands. */
  static Optional<Term> quotient(Term wide, int least) {
    boolean divides =
        switch (wide.op()) {
          case DIVIDE, REMAINDER, SIGNED_DIVIDE, SIGNED_REMAINDER -> true;
          default -> false;
        };
    for (int bits = Byte.SIZE; divides && bits < wide.bits(); bits *= 2) {
      if (bits >= least
          && fits(wide.operand(0), bits, wide.op().isSigned())
          && fits(wide.operand(1), bits, wide.op().isSigned())) {
        return Optional.of(
            wide.operand(0).extract(0, bits).apply(wide.op(), wide.operand(1).extract(0, bits)));
      }
    }
    return Optional.empty();
  }

  private static boolean fits(Term word, int bits, boolean signed) {
    return word.range(signed).fits(bits, signed);
  }

  private static Optional<Term> extension(Term concat, Term high) {
    if (!high.is(0) && high.op() != Op.SIGNED_SHIFT_RIGHT) {
      return Optional.empty();
    }
    Term low = Term.concat(concat.operands().subList(0, concat.operands().size() - 1));
    return high.is(0) || (high.operand(0).equals(low) && isCount(high.operand(1), low.bits() - 1))
        ? Optional.of(low.resize(concat.bits(), !high.is(0)))
        : Optional.empty();
  }

  private static boolean isCount(Term count, int places) {
    return count.isConstant() && count.value().equals(BigInteger.valueOf(places));
  }

  private static Optional<Term> shift(Op op, Term word, Term count) {
    BigInteger bits = BigInteger.valueOf(word.bits());
    boolean rotates = op == Op.ROTATE_LEFT || op == Op.ROTATE_RIGHT;
    if (count.isConstant()) {
      BigInteger left = op == Op.ROTATE_RIGHT ? count.value().negate() : count.value();
      BigInteger most = op.isSigned() ? bits.subtract(BigInteger.ONE) : bits;
      Term usual = Term.constant(rotates ? left.mod(bits) : left.min(most), COUNT_BITS);
      return op == Op.ROTATE_RIGHT || !usual.equals(count)
          ? Optional.of(word.apply(rotates ? Op.ROTATE_LEFT : op, usual))
          : Optional.empty();
    }
    boolean masksNothing =
        rotates
            && bits.bitCount() == 1
            && count.op() == Op.AND
            && count.operand(1).isConstant()
            && bits.subtract(BigInteger.ONE).andNot(count.operand(1).value()).signum() == 0;
    return masksNothing || count.op() == Op.ZERO_EXTEND
        ? Optional.of(word.apply(op, count.operand(0)))
        : Optional.empty();
  }

  private static Optional<Term> complement(Term left, Term right) {
    if (right.is(-1)) {
      return Optional.of(left.not());
    }
    if (left.op() == Op.NOT) {
      return Optional.of(left.operand(0).xor(right).not());
    }
    return right.op() == Op.NOT ? Optional.of(left.xor(right.operand(0)).not()) : Optional.empty();
  }

  private static Optional<Term> masked(Term word, Term mask) {
    int bits = Integer.highestOneBit(2 * mask.value().bitLength() - 1);
    return bits > 0 && bits < word.bits() && word.bits() <= Long.SIZE
        ? Optional.of(word.extract(0, bits).and(mask.extract(0, bits)).resize(word.bits(), false))
        : Optional.empty();
  }

  static Optional<Term> widened(Term narrow, int bits, boolean signed) {
    if (narrow.op() != Op.ADD && narrow.op() != Op.SUBTRACT && narrow.op() != Op.MULTIPLY) {
      return Optional.empty();
    }
    WordRange y = narrow.operand(1).range(true);
    for (boolean isFirstSigned : List.of(true, false)) {
      WordRange x = narrow.operand(0).range(isFirstSigned);
      WordRange exact =
          narrow.op() == Op.MULTIPLY ? x.times(y) : x.plus(narrow.op() == Op.ADD ? y : y.negated());
      if (exact.fits(narrow.bits(), signed)) {
        Term first = narrow.operand(0).resize(bits, isFirstSigned);
        return Optional.of(first.apply(narrow.op(), narrow.operand(1).resize(bits, true)));
      }
    }
    return Optional.empty();
  }

  private static Optional<Term> scaled(Term product, Term other) {
    if (product.op() != Op.MULTIPLY || !product.operand(1).isConstant()) {
      return Optional.empty();
    }
    return Optional.of(
        other.isConstant()
            ? product.operand(0).multiply(product.operand(1).multiply(other))
            : product.operand(0).multiply(other).multiply(product.operand(1)));
  }

  private static Optional<Term> summed(Op op, Term left, Term right) {
    if (right.isConstant()) {
      if (op == Op.SUBTRACT) {
        return Optional.of(left.add(right.negate()));
      }
      return endsInConstant(left)
          ? Optional.of(left.operand(0).add(left.operand(1).add(right)))
          : Optional.empty();
    }
    if (endsInConstant(left)) {
      return Optional.of(left.operand(0).apply(op, right).add(left.operand(1)));
    }
    return endsInConstant(right)
        ? Optional.of(left.apply(op, right.operand(0)).apply(op, right.operand(1)))
        : Optional.empty();
  }

  private static boolean endsInConstant(Term sum) {
    return sum.op() == Op.ADD && sum.operand(1).isConstant();
  }

  private static boolean isCondition(Term word) {
    return word.bits() > 1
        && (word.is(1) || (word.op() == Op.ZERO_EXTEND && word.operand(0).bits() == 1));
  }

  /** With sums, {@code (x + y) + !y} is {@code x - 1}, and {@code !(x + y) + y} is {@code !x}. */
  private static Optional<Term> undone(Op op, Term first, Term second) {
    if (op == Op.XOR) {
      return other(op, first, second);
    }
    if (second.op() == Op.NOT && first.op() == Op.ADD) {
      return other(op, first, second.operand(0)).map(rest -> rest.add(-1));
    }
    return first.op() == Op.NOT
        ? other(op, first.operand(0), second).map(Term::not)
        : Optional.empty();
  }

  /** The other operand of such an operation, if it has that one. */
  private static Optional<Term> other(Op op, Term term, Term operand) {
    int at = term.op() == op ? term.operands().indexOf(operand) : -1;
    return at < 0 ? Optional.empty() : Optional.of(term.operand(1 - at));
  }

  private static Optional<Term> tighter(Term less, Term unequal) {
    if (!isLess(less)
        || !less.operand(1).isConstant()
        || unequal.op() != Op.NOT
        || unequal.operand(0).op() != Op.EQUAL) {
      return Optional.empty();
    }
    Term most = less.operand(1).add(-1);
    return less.operand(0).equalTo(most).equals(unequal.operand(0))
        ? Optional.of(less.operand(0).apply(less.op(), most))
        : Optional.empty();
  }

  private static boolean isLess(Term term) {
    return term.op() == Op.LESS || term.op() == Op.SIGNED_LESS;
  }

  private static Optional<Term> bounded(Term left, Term right, boolean signed) {
    if (left.isConstant()) {
      Term next = left.add(1);
      return Optional.of(left.lessThan(next, signed).and(right.lessThan(next, signed).not()));
    }
    return !signed && right.is(1) ? Optional.of(left.equalTo(0)) : Optional.empty();
  }

  private static Optional<Term> compared(Op op, Term left, Term right) {
    int bits = Math.max(significant(left), significant(right));
    if (bits == 0 || bits == left.bits()) {
      return Optional.empty();
    }
    boolean natural = fits(left, bits, false) && fits(right, bits, false);
    return natural || (fits(left, bits, true) && fits(right, bits, true))
        ? Optional.of(
            left.extract(0, bits)
                .apply(natural && op != Op.EQUAL ? Op.LESS : op, right.extract(0, bits)))
        : Optional.empty();
  }

  private static int significant(Term word) {
    return switch (word.op()) {
      case CONSTANT -> 0;
      case ZERO_EXTEND, SIGN_EXTEND -> word.operand(0).bits();
      default -> word.bits();
    };
  }

  /** {@code y < x}, if these are {@code x < y} and {@code x == y}. */
  private static Optional<Term> greater(Term less, Term equal) {
    // That is how `x < 1` is written.
    if (less.op() == Op.EQUAL && less.operand(1).is(0) && equal.op() == Op.EQUAL) {
      Term one = less.operand(1).add(1);
      return Optional.of(less.operand(0))
          .filter(x -> x.equalTo(one).equals(equal))
          .map(x -> one.lessThan(x, false));
    }
    return isLess(less) && less.operand(0).equalTo(less.operand(1)).equals(equal)
        ? Optional.of(less.operand(1).apply(less.op(), less.operand(0)))
        : Optional.empty();
  }

  private static Optional<Term> choice(Term term, Term left, Term right) {
    if (term.op() == Op.SELECT && term.operand(1).isConstant() && right.isConstant()) {
      BigInteger both = term.operand(1).value().xor(right.value());
      boolean spreads =
          both.equals(BigInteger.ONE) || both.equals(TwosComplement.mask(term.bits()));
      return spreads && (right.is(0) || term.operand(1).is(0))
          ? Optional.of((right.is(0) ? left : left.not()).resize(term.bits(), both.bitCount() > 1))
          : Optional.empty();
    }
    return (term.op().isComparison() || term.op() == Op.ADD)
            && right.isConstant()
            && left.op() == Op.SELECT
            && left.operand(1).isConstant()
            && left.operand(2).isConstant()
        ? Optional.of(
            left.operand(0)
                .select(
                    term.with(List.of(left.operand(1), right)),
                    term.with(List.of(left.operand(2), right))))
        : Optional.empty();
  }

  private static Optional<Term> extreme(Term less, Term one, Term other) {
    Term first = less.operand(0);
    Term second = less.operand(1);
    boolean choosesOperand =
        less.operands().equals(List.of(one, other)) || less.operands().equals(List.of(other, one));
    return choosesOperand && !second.isConstant() && first.id() > second.id()
        ? Optional.of(second.apply(less.op(), first).select(other, one))
        : Optional.empty();
  }

  private static Optional<Term> connective(Term term, Term left, Term right) {
    if (term.bits() != 1) {
      return Optional.empty();
    }
    return switch (term.op()) {
      case AND ->
          right.op() == Op.NOT && right.operand(0).equals(left)
              ? Optional.of(Term.FALSE)
              : Optional.empty();
      case OR -> Optional.of(left.not().and(right.not()).not());
      case EQUAL -> Optional.of(left.xor(right).not());
      case SELECT ->
          term.operand(1).isConstant() || right.isConstant()
              ? Optional.of(
                  term.operand(1).is(1)
                      ? left.or(right)
                      : right.is(1)
                          ? left.not().or(term.operand(1))
                          : left.and(term.operand(1)).or(left.not().and(right)))
              : Optional.empty();
      default -> Optional.empty();
    };
  }
}
