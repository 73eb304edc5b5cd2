package org.loops.dsl.checks.secrets;

import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;

/**
 * The values that registers and {@code inline} variables can have even on a mispredicted path. So a
 * mask or a conditional move narrows a range, and a branch does not.
 */
record ValueRanges(Map<Variable, Interval> known) {
  /** With both ends. A word is read as unsigned. */
  record Interval(BigInteger min, BigInteger max) {
    static Interval of(BigInteger value) {
      return new Interval(value, value);
    }

    static Interval upTo(BigInteger max) {
      return new Interval(BigInteger.ZERO, max);
    }

    Optional<BigInteger> value() {
      return Optional.of(min).filter(max::equals);
    }

    boolean encloses(Interval other) {
      return equals(hull(other));
    }

    Interval hull(Interval other) {
      return new Interval(min.min(other.min), max.max(other.max));
    }

    /** For an operation that has its extremes at the ends. */
    Interval combine(Interval other, BinaryOperator<BigInteger> operation) {
      List<BigInteger> ends =
          Stream.of(min, max)
              .flatMap(
                  end ->
                      Stream.of(operation.apply(end, other.min), operation.apply(end, other.max)))
              .sorted()
              .toList();
      return new Interval(ends.get(0), ends.get(ends.size() - 1));
    }
  }

  ValueRanges copy() {
    return new ValueRanges(new HashMap<>(known));
  }

  /** A range that a loop widens is given up, so that the loop settles. */
  void join(ValueRanges other, boolean isLoop) {
    known.keySet().retainAll(other.known.keySet());
    known
        .entrySet()
        .removeIf(each -> isLoop && !each.getValue().encloses(other.known.get(each.getKey())));
    known.replaceAll((variable, range) -> range.hull(other.known.get(variable)));
  }

  /** A stray store can change a variable in memory. */
  void set(Variable variable, Optional<Interval> range) {
    boolean isKept = variable.storage() == Storage.REG || variable.storage() == Storage.INLINE;
    known.compute(variable, (key, old) -> range.filter(each -> isKept).orElse(null));
  }

  /** Nothing for what is no number, or an {@code int} that may be any. */
  Optional<Interval> of(Expr value) {
    if (!(value.type() instanceof Type.Word word)) {
      return value.type() instanceof Type.Int ? exactly(value) : Optional.empty();
    }
    Interval all = wordsOf(word.bits());
    return Optional.of(exactly(value).filter(all::encloses).orElse(all));
  }

  /** Before it wraps around. */
  private Optional<Interval> exactly(Expr value) {
    if (value instanceof Expr.Constant constant) {
      return Optional.of(Interval.of(constant.value()));
    }
    if (value instanceof Place.Var whole) {
      return Optional.ofNullable(known.get(whole.variable()));
    }
    if (value instanceof Expr.Convert convert) {
      return convert.signed() ? unlessNegative(convert.operand()) : of(convert.operand());
    }
    if (value instanceof Expr.Conditional choice) {
      return both(
          given(choice.condition(), choice.then()),
          given(Values.is(choice.condition(), false), choice.otherwise()),
          Interval::hull);
    }
    return value instanceof Expr.Binary node && node.lanes() == 1
        ? computed(node)
        : Optional.empty();
  }

  private Optional<Interval> computed(Expr.Binary node) {
    Optional<Interval> left = of(node.left());
    Optional<Interval> right = of(node.right());
    return switch (node.op()) {
      case ADD -> both(left, right, (a, b) -> a.combine(b, BigInteger::add));
      case SUBTRACT -> both(left, right, (a, b) -> a.combine(b, BigInteger::subtract));
      case MULTIPLY -> both(left, right, (a, b) -> a.combine(b, BigInteger::multiply));
      case AND ->
          Stream.of(left, right)
              .flatMap(Optional::stream)
              .filter(mask -> mask.min().signum() >= 0)
              .map(Interval::max)
              .min(BigInteger::compareTo)
              .map(Interval::upTo);
      case REMAINDER ->
          both(
              node.signed() ? Optional.empty() : left.filter(each -> each.min().signum() >= 0),
              right.filter(each -> each.min().signum() > 0),
              (a, b) -> Interval.upTo(b.max().subtract(BigInteger.ONE)));
      case SHIFT_LEFT ->
          both(left, count(node), (a, b) -> a.combine(b, (x, n) -> x.shiftLeft(n.intValue())));
      case SHIFT_RIGHT ->
          both(
              node.signed() ? unlessNegative(node.left()) : left,
              count(node),
              (a, b) -> a.combine(b, (x, n) -> x.shiftRight(n.intValue())));
      default -> Optional.empty();
    };
  }

  /** Of a shift, where the processor takes it as it is. */
  private Optional<Interval> count(Expr.Binary shift) {
    int bits = shift.type() instanceof Type.Word word ? word.bits() : Long.SIZE;
    return of(shift.right()).filter(Interval.upTo(BigInteger.valueOf(bits - 1L))::encloses);
  }

  private Optional<Interval> unlessNegative(Expr value) {
    return value.type() instanceof Type.Word word
        ? of(value).filter(wordsOf(word.bits() - 1)::encloses)
        : of(value);
  }

  /** Of the value that a conditional move takes where the condition holds. */
  private Optional<Interval> given(Expr condition, Expr value) {
    if (!(condition instanceof Expr.Binary test && test.op().isComparison() && !test.signed())) {
      return of(value);
    }
    Expr.Binary turned = isSameVariable(test.right(), value) ? test.mirrored() : test;
    Optional<Interval> limit =
        switch (turned.op()) {
          case LESS ->
              of(turned.right())
                  .map(each -> each.combine(Interval.of(BigInteger.ONE), BigInteger::subtract));
          case LESS_OR_EQUAL, EQUAL -> of(turned.right());
          default -> Optional.empty();
        };
    return both(
            of(value),
            limit.filter(
                each ->
                    isSameVariable(turned.left(), value)
                        && turned.operandType().equals(value.type())),
            (own, most) -> new Interval(own.min(), own.max().min(most.max()).max(own.min())))
        .or(() -> of(value));
  }

  private static boolean isSameVariable(Expr one, Expr other) {
    return Values.isRegister(one)
        && other instanceof Place.Var whole
        && whole.variable() == ((Place.Var) one).variable();
  }

  private static Interval wordsOf(int bits) {
    return Interval.upTo(BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE));
  }

  private static Optional<Interval> both(
      Optional<Interval> one, Optional<Interval> other, BinaryOperator<Interval> operation) {
    return one.flatMap(first -> other.map(second -> operation.apply(first, second)));
  }
}
