package org.loops.dsl.term;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import java.math.BigInteger;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/**
 * What is known of a word: it is one of the integers from {@code min} to {@code max}, modulo its
 * size. So one range serves the signed and the unsigned reading, and sums need no case for wraps.
 *
 * <p>A byte from -1 to 1 is 255, 0 or 1. Read as signed, the range stays. Read as unsigned, it is 0
 * to 255. Adding 1 gives 0 to 2 under both readings.
 */
public record WordRange(BigInteger min, BigInteger max) {
  public static WordRange of(long min, long max) {
    return new WordRange(BigInteger.valueOf(min), BigInteger.valueOf(max));
  }

  /** All values of a word. */
  public static WordRange whole(int bits, boolean signed) {
    BigInteger min = signed ? ONE.shiftLeft(bits - 1).negate() : ZERO;
    return new WordRange(min, min.add(TwosComplement.mask(bits)));
  }

  /** That of an operation, from those of its operands. */
  static WordRange of(Term term) {
    WordRange range = unbounded(term);
    return range.size().bitLength() > term.bits() ? whole(term.bits(), false) : range;
  }

  private static WordRange unbounded(Term term) {
    int bits = term.bits();
    boolean signed = term.op().isSigned();
    Term left = term.operand(0);
    Term right = term.operand(term.operands().size() - 1);
    WordRange x = left.range(signed);
    WordRange y = right.range(signed);
    boolean natural = x.min.signum() >= 0 && y.min.signum() >= 0;
    WordRange any = whole(bits, false);
    return switch (term.op()) {
      case NOT -> left.range().negated().plus(of(-1, -1));
      case AND, OR, XOR -> bitwise(term.op(), left, right);
      case ADD -> left.range().plus(right.range());
      case SUBTRACT -> left.range().plus(right.range().negated());
      case MULTIPLY ->
          either(sign -> left.range(sign).times(right.range(sign)))
              .orIfSmaller(left.range().times(right.range()));
      case DIVIDE, SIGNED_DIVIDE -> natural ? x.dividedBy(y) : any;
      case REMAINDER, SIGNED_REMAINDER -> natural ? x.modulo(y) : any;
      case SHIFT_LEFT -> {
        WordRange count = counts(right, bits);
        yield left.range()
            .times(
                new WordRange(
                    ONE.shiftLeft(count.min.intValue()), ONE.shiftLeft(count.max.intValue())));
      }
      case SHIFT_RIGHT, SIGNED_SHIFT_RIGHT -> {
        WordRange count = counts(right, bits);
        yield x.shiftedRight(count.min.intValue()).union(x.shiftedRight(count.max.intValue()));
      }
      case EQUAL -> x.isBelow(y) || y.isBelow(x) ? of(0, 0) : any;
      case LESS, SIGNED_LESS -> of(x.isBelow(y) ? 1 : 0, x.min.compareTo(y.max) < 0 ? 1 : 0);
      case SELECT -> chosen(left, term.operand(1), right);
      case EXTRACT ->
          term.low() == 0
              ? left.range()
              : either(sign -> left.range(sign).shiftedRight(term.low()));
      case CONCAT -> joined(term);
      case ZERO_EXTEND, SIGN_EXTEND -> x;
      case COUNT_ONES -> of(x.min.signum(), bits - term.operand(0).known().zeros().bitCount());
      case COUNT_LEADING_ZEROS -> of(bits - x.max.bitLength(), bits - x.min.bitLength());
      case COUNT_TRAILING_ZEROS -> of(0, x.min.signum() == 0 ? bits : x.max.bitLength() - 1);
      case GATHER_BITS -> whole(bits - right.known().zeros().bitCount(), false);
      case SCATTER_BITS -> new WordRange(ZERO, y.max);
      default -> any;
    };
  }

  private WordRange dividedBy(WordRange divisor) {
    return new WordRange(
        divisor.min.signum() > 0 ? min.divide(divisor.max) : ZERO,
        max.divide(divisor.min.max(ONE)));
  }

  private WordRange modulo(WordRange divisor) {
    return new WordRange(ZERO, divisor.min.signum() > 0 ? max.min(divisor.max.subtract(ONE)) : max);
  }

  private static WordRange counts(Term count, int bits) {
    return count.range(false).pick(of(bits, bits), BigInteger::min);
  }

  /** A choice between the sides of its own comparison is their minimum or their maximum. */
  private static WordRange chosen(Term condition, Term then, Term otherwise) {
    boolean signed = condition.op().isSigned();
    boolean isLess = condition.op() == Op.LESS || condition.op() == Op.SIGNED_LESS;
    if (isLess && condition.operands().equals(List.of(then, otherwise))) {
      return then.range(signed).pick(otherwise.range(signed), BigInteger::min);
    }
    Term narrow = then.op() == Op.ZERO_EXTEND ? then.operand(0) : then;
    if (condition.op() == Op.LESS
        && condition.operand(1).isConstant()
        && narrow.equals(condition.operand(0))) {
      return new WordRange(ZERO, condition.operand(1).value().subtract(ONE).max(ZERO))
          .union(otherwise.range(false));
    }
    return isLess && condition.operands().equals(List.of(otherwise, then))
        ? then.range(signed).pick(otherwise.range(signed), BigInteger::max)
        : either(sign -> then.range(sign).union(otherwise.range(sign)));
  }

  private WordRange pick(WordRange other, BinaryOperator<BigInteger> extreme) {
    return new WordRange(extreme.apply(min, other.min), extreme.apply(max, other.max));
  }

  private static WordRange either(Function<Boolean, WordRange> bySign) {
    return bySign.apply(false).orIfSmaller(bySign.apply(true));
  }

  private static WordRange bitwise(Op op, Term left, Term right) {
    BigInteger one = left.range(false).max;
    BigInteger other = right.range(false).max;
    WordRange unsigned =
        op == Op.AND
            ? new WordRange(ZERO, one.min(other))
            : whole(one.max(other).bitLength(), false);
    WordRange both = left.range(true).union(right.range(true));
    int magnitude = Math.max(both.min.bitLength(), both.max.bitLength());
    return unsigned.orIfSmaller(whole(magnitude + 1, true));
  }

  private static WordRange joined(Term concat) {
    WordRange sum = of(0, 0);
    int low = 0;
    for (Term part : concat.operands()) {
      sum = sum.plus(part.range(false).times(ONE.shiftLeft(low)));
      low += part.bits();
    }
    return sum;
  }

  /** The numbers that a word of this size stands for. */
  public WordRange read(int bits, boolean signed) {
    if (fits(bits, signed)) {
      return this;
    }
    BigInteger low = signed ? TwosComplement.signed(min, bits) : TwosComplement.unsigned(min, bits);
    WordRange moved = new WordRange(low, low.add(size()));
    return moved.fits(bits, signed) ? moved : whole(bits, signed);
  }

  public boolean fits(int bits, boolean signed) {
    int magnitude = Math.max(min.bitLength(), max.bitLength());
    return signed ? magnitude < bits : min.signum() >= 0 && magnitude <= bits;
  }

  public boolean isBelow(WordRange other) {
    return max.compareTo(other.min) < 0;
  }

  public WordRange plus(WordRange other) {
    return new WordRange(min.add(other.min), max.add(other.max));
  }

  public WordRange negated() {
    return new WordRange(max.negate(), min.negate());
  }

  public WordRange times(WordRange other) {
    return times(other.min).union(times(other.max));
  }

  public WordRange times(BigInteger factor) {
    BigInteger one = min.multiply(factor);
    BigInteger other = max.multiply(factor);
    return new WordRange(one.min(other), one.max(other));
  }

  public WordRange shiftedRight(int count) {
    return new WordRange(min.shiftRight(count), max.shiftRight(count));
  }

  public WordRange union(WordRange other) {
    return new WordRange(min.min(other.min), max.max(other.max));
  }

  /** The smaller of two ranges that both hold. */
  public WordRange orIfSmaller(WordRange other) {
    return other.size().compareTo(size()) < 0 ? other : this;
  }

  /** One less than the number of its values. */
  public BigInteger size() {
    return max.subtract(min);
  }
}
