package org.loops.dsl.validator.logic.solver;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import com.google.common.math.BigIntegerMath;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.loops.dsl.term.WordRange;

/**
 * An integer constant plus multiples of numbered unknowns, which are in ascending order. It never
 * wraps around. Trusted.
 */
final class IntegerSum {
  final int[] unknowns;
  final BigInteger[] factors;
  final BigInteger constant;

  private IntegerSum(int[] unknowns, BigInteger[] factors, BigInteger constant) {
    this.unknowns = unknowns;
    this.factors = factors;
    this.constant = constant;
  }

  static IntegerSum of(BigInteger constant) {
    return new IntegerSum(new int[0], new BigInteger[0], constant);
  }

  static IntegerSum unknown(int number) {
    return new IntegerSum(new int[] {number}, new BigInteger[] {ONE}, ZERO);
  }

  boolean isConstant() {
    return unknowns.length == 0;
  }

  BigInteger factor(int unknown) {
    int at = Arrays.binarySearch(unknowns, unknown);
    return at < 0 ? ZERO : factors[at];
  }

  BigInteger value(IntFunction<BigInteger> values) {
    BigInteger value = constant;
    for (int at = 0; at < unknowns.length; at++) {
      value = value.add(product(factors[at], values.apply(unknowns[at])));
    }
    return value;
  }

  /** Given those of the unknowns. */
  WordRange range(List<WordRange> ranges) {
    BigInteger least = constant;
    BigInteger most = constant;
    for (int at = 0; at < unknowns.length; at++) {
      WordRange range = ranges.get(unknowns[at]);
      boolean rises = factors[at].signum() > 0;
      least = least.add(product(factors[at], rises ? range.min() : range.max()));
      most = most.add(product(factors[at], rises ? range.max() : range.min()));
    }
    return new WordRange(least, most);
  }

  IntegerSum plus(BigInteger number) {
    return new IntegerSum(unknowns, factors, constant.add(number));
  }

  IntegerSum plus(IntegerSum other) {
    return plus(other, ONE);
  }

  /** This plus a multiple of the other. */
  IntegerSum plus(IntegerSum other, BigInteger times) {
    int[] numbers = new int[unknowns.length + other.unknowns.length];
    BigInteger[] sums = new BigInteger[numbers.length];
    int size = 0;
    for (int mine = 0, theirs = 0; mine + theirs < numbers.length; ) {
      int left = mine < unknowns.length ? unknowns[mine] : Integer.MAX_VALUE;
      int right = theirs < other.unknowns.length ? other.unknowns[theirs] : Integer.MAX_VALUE;
      BigInteger sum = left <= right ? factors[mine++] : ZERO;
      sums[size] = right <= left ? sum.add(product(times, other.factors[theirs++])) : sum;
      numbers[size] = Math.min(left, right);
      size += sums[size].signum() == 0 ? 0 : 1;
    }
    return new IntegerSum(
        Arrays.copyOf(numbers, size),
        Arrays.copyOf(sums, size),
        constant.add(product(times, other.constant)));
  }

  IntegerSum minus(IntegerSum other) {
    return plus(other, ONE.negate());
  }

  IntegerSum times(BigInteger factor) {
    return factor.equals(ONE) ? this : of(ZERO).plus(this, factor);
  }

  IntegerSum negated() {
    BigInteger[] opposites = new BigInteger[factors.length];
    Arrays.setAll(opposites, at -> factors[at].negate());
    return new IntegerSum(unknowns, opposites, constant.negate());
  }

  IntegerSum withoutConstant() {
    return new IntegerSum(unknowns, factors, ZERO);
  }

  /** The greatest common divisor of the factors and a number. */
  BigInteger divisor(BigInteger number) {
    for (BigInteger factor : factors) {
      if (factor.abs().equals(ONE)) {
        return ONE;
      }
    }
    return Arrays.stream(factors).reduce(number, BigInteger::gcd);
  }

  /** The quotient by a divisor of the factors, rounded down. */
  IntegerSum dividedBy(BigInteger divisor) {
    return divisor.equals(ONE) ? this : quotients(divisor, RoundingMode.UNNECESSARY);
  }

  /** Each factor divided and rounded in this way. The constant is rounded down. */
  IntegerSum quotients(BigInteger divisor, RoundingMode rounding) {
    BigInteger[] quotients = new BigInteger[factors.length];
    Arrays.setAll(quotients, at -> BigIntegerMath.divide(factors[at], divisor, rounding));
    return of(ZERO).plus(new IntegerSum(unknowns, quotients, floor(constant, divisor)));
  }

  /** Most factors are 1 or -1, and multiplying by them would copy the digits. */
  static BigInteger product(BigInteger factor, BigInteger number) {
    if (factor.equals(ONE)) {
      return number;
    }
    return factor.bitLength() == 0 && factor.signum() < 0
        ? number.negate()
        : number.multiply(factor);
  }

  /** The quotient by a positive number, rounded down. */
  static BigInteger floor(BigInteger number, BigInteger divisor) {
    if (divisor.bitCount() == 1) {
      return number.shiftRight(divisor.getLowestSetBit());
    }
    return number.subtract(number.mod(divisor)).divide(divisor);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof IntegerSum sum
        && Arrays.equals(unknowns, sum.unknowns)
        && Arrays.equals(factors, sum.factors)
        && constant.equals(sum.constant);
  }

  @Override
  public int hashCode() {
    return 961 * Arrays.hashCode(unknowns) + 31 * Arrays.hashCode(factors) + constant.hashCode();
  }
}
