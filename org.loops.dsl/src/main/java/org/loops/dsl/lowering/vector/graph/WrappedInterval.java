package org.loops.dsl.lowering.vector.graph;

import java.math.BigInteger;
import org.loops.dsl.ir.Arithmetic;

/**
 * What is known of a word: it is one of the integers from {@code min} to {@code max}, modulo its
 * size. So one interval serves the signed and the unsigned reading, and sums need no case for
 * wraps.
 */
public record WrappedInterval(BigInteger min, BigInteger max) {
  public static WrappedInterval of(long min, long max) {
    return new WrappedInterval(BigInteger.valueOf(min), BigInteger.valueOf(max));
  }

  /** All values of a word. */
  public static WrappedInterval whole(int bits, boolean signed) {
    BigInteger min = signed ? BigInteger.ONE.shiftLeft(bits - 1).negate() : BigInteger.ZERO;
    return new WrappedInterval(
        min, min.add(BigInteger.ONE.shiftLeft(bits)).subtract(BigInteger.ONE));
  }

  /** The numbers that a word of this size stands for. */
  WrappedInterval read(int bits, boolean signed) {
    BigInteger low = signed ? Arithmetic.signed(min, bits) : Arithmetic.unsigned(min, bits);
    WrappedInterval moved = new WrappedInterval(low, low.add(size()));
    return moved.fits(bits, signed) ? moved : whole(bits, signed);
  }

  public boolean fits(int bits, boolean signed) {
    WrappedInterval whole = whole(bits, signed);
    return min.compareTo(whole.min) >= 0 && max.compareTo(whole.max) <= 0;
  }

  public WrappedInterval plus(WrappedInterval other) {
    return new WrappedInterval(min.add(other.min), max.add(other.max));
  }

  public WrappedInterval negated() {
    return new WrappedInterval(max.negate(), min.negate());
  }

  WrappedInterval times(WrappedInterval other) {
    return times(other.min).union(times(other.max));
  }

  public WrappedInterval times(BigInteger factor) {
    BigInteger one = min.multiply(factor);
    BigInteger other = max.multiply(factor);
    return new WrappedInterval(one.min(other), one.max(other));
  }

  WrappedInterval shiftedRight(int count) {
    return new WrappedInterval(min.shiftRight(count), max.shiftRight(count));
  }

  public WrappedInterval union(WrappedInterval other) {
    return new WrappedInterval(min.min(other.min), max.max(other.max));
  }

  /** The smaller of two intervals that both hold. */
  WrappedInterval orIfSmaller(WrappedInterval other) {
    return other.size().compareTo(size()) < 0 ? other : this;
  }

  private BigInteger size() {
    return max.subtract(min);
  }
}
