package org.loops.dsl.checks.safety.domain;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.loops.dsl.term.TwosComplement;

/** The integers between two ends, both included. A missing end is infinite. */
public record Interval(Optional<BigInteger> low, Optional<BigInteger> high) {
  public static final Interval ALL = new Interval(Optional.empty(), Optional.empty());
  public static final Interval EMPTY = of(1, 0);

  /** The unsigned words by their widths, which nearly every statement asks for. */
  private static final List<Interval> UNSIGNED =
      IntStream.rangeClosed(0, Long.SIZE)
          .mapToObj(bits -> of(BigInteger.ZERO, TwosComplement.mask(bits)))
          .toList();

  public static Interval of(BigInteger low, BigInteger high) {
    return new Interval(Optional.of(low), Optional.of(high));
  }

  public static Interval of(long low, long high) {
    return of(BigInteger.valueOf(low), BigInteger.valueOf(high));
  }

  /** The numbers that a word of so many bits can stand for. */
  public static Interval ofWord(int bits, boolean signed) {
    if (!signed && bits < UNSIGNED.size()) {
      return UNSIGNED.get(bits);
    }
    BigInteger count = BigInteger.ONE.shiftLeft(bits);
    BigInteger low = signed ? count.shiftRight(1).negate() : BigInteger.ZERO;
    return of(low, low.add(count).subtract(BigInteger.ONE));
  }

  public BigInteger min() {
    return low.orElseThrow();
  }

  public BigInteger max() {
    return high.orElseThrow();
  }

  public boolean isFinite() {
    return low.isPresent() && high.isPresent();
  }

  public boolean isEmpty() {
    return isFinite() && min().compareTo(max()) > 0;
  }

  public Optional<BigInteger> single() {
    return low.equals(high) ? low : Optional.empty();
  }

  public boolean isAtLeast(BigInteger bound) {
    return low.isPresent() && min().compareTo(bound) >= 0;
  }

  public boolean isAtMost(BigInteger bound) {
    return high.isPresent() && max().compareTo(bound) <= 0;
  }

  public boolean isNonNegative() {
    return isAtLeast(BigInteger.ZERO);
  }

  public boolean contains(BigInteger number) {
    return (low.isEmpty() || min().compareTo(number) <= 0)
        && (high.isEmpty() || max().compareTo(number) >= 0);
  }

  public boolean isWithin(Interval other) {
    return isEmpty()
        || ((other.low.isEmpty() || isAtLeast(other.min()))
            && (other.high.isEmpty() || isAtMost(other.max())));
  }

  public Interval hull(Interval other) {
    if (other.isWithin(this) || isWithin(other)) {
      return other.isWithin(this) ? this : other;
    }
    return new Interval(
        low.flatMap(end -> other.low.map(end::min)), high.flatMap(end -> other.high.map(end::max)));
  }

  public Interval meet(Interval other) {
    return new Interval(
        low.map(end -> end.max(other.low.orElse(end))).or(() -> other.low),
        high.map(end -> end.min(other.high.orElse(end))).or(() -> other.high));
  }

  public Interval plus(Interval other) {
    return new Interval(
        low.flatMap(end -> other.low.map(end::add)), high.flatMap(end -> other.high.map(end::add)));
  }

  public Interval times(BigInteger factor) {
    if (factor.signum() == 0) {
      return of(0, 0);
    }
    Optional<BigInteger> first = low.map(factor::multiply);
    Optional<BigInteger> second = high.map(factor::multiply);
    return factor.signum() > 0 ? new Interval(first, second) : new Interval(second, first);
  }

  public Interval times(Interval other) {
    if (isFinite() && other.isFinite() && isNonNegative() && other.isNonNegative()) {
      return of(min().multiply(other.min()), max().multiply(other.max()));
    }
    return other.isFinite() ? times(other.min()).hull(times(other.max())) : ALL;
  }

  /** The quotients by a positive number, rounded down. */
  public Interval floorDivide(BigInteger divisor) {
    return new Interval(
        low.map(end -> floorDivide(end, divisor)), high.map(end -> floorDivide(end, divisor)));
  }

  static BigInteger floorDivide(BigInteger number, BigInteger divisor) {
    if (divisor.bitCount() == 1) {
      return number.shiftRight(divisor.getLowestSetBit());
    }
    return number.subtract(number.mod(divisor)).divide(divisor);
  }

  /** As a message says it: {@code 4}, {@code 0 to 255} or {@code 1 or more}. */
  @Override
  public String toString() {
    if (isFinite()) {
      return single().map(BigInteger::toString).orElse(min() + " to " + max());
    }
    return low.map(end -> end + " or more")
        .or(() -> high.map(end -> end + " or less"))
        .orElse("any number");
  }
}
