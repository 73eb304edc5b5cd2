package org.loops.dsl.lowering.vector;

import java.math.BigInteger;
import org.loops.dsl.ir.Arithmetic;

/**
 * What is known of a word: it is one of the integers from {@code min} to {@code max}, modulo its
 * size. So one interval serves the signed and the unsigned reading, and sums need no case for
 * wraps.
 */
record Interval(BigInteger min, BigInteger max) {
  static Interval of(long min, long max) {
    return new Interval(BigInteger.valueOf(min), BigInteger.valueOf(max));
  }

  /** All values of a word. */
  static Interval whole(int bits, boolean signed) {
    BigInteger min = signed ? BigInteger.ONE.shiftLeft(bits - 1).negate() : BigInteger.ZERO;
    return new Interval(min, min.add(BigInteger.ONE.shiftLeft(bits)).subtract(BigInteger.ONE));
  }

  /** The numbers that a word of this size stands for. */
  Interval read(int bits, boolean signed) {
    BigInteger low = signed ? Arithmetic.signed(min, bits) : Arithmetic.unsigned(min, bits);
    Interval moved = new Interval(low, low.add(size()));
    return moved.fits(bits, signed) ? moved : whole(bits, signed);
  }

  boolean fits(int bits, boolean signed) {
    Interval whole = whole(bits, signed);
    return min.compareTo(whole.min) >= 0 && max.compareTo(whole.max) <= 0;
  }

  Interval plus(Interval other) {
    return new Interval(min.add(other.min), max.add(other.max));
  }

  Interval negated() {
    return new Interval(max.negate(), min.negate());
  }

  Interval times(Interval other) {
    return times(other.min).union(times(other.max));
  }

  Interval times(BigInteger factor) {
    BigInteger one = min.multiply(factor);
    BigInteger other = max.multiply(factor);
    return new Interval(one.min(other), one.max(other));
  }

  Interval shiftedRight(int count) {
    return new Interval(min.shiftRight(count), max.shiftRight(count));
  }

  Interval union(Interval other) {
    return new Interval(min.min(other.min), max.max(other.max));
  }

  /** The smaller of two intervals that both hold. */
  Interval orIfSmaller(Interval other) {
    return other.size().compareTo(size()) < 0 ? other : this;
  }

  private BigInteger size() {
    return max.subtract(min);
  }
}
