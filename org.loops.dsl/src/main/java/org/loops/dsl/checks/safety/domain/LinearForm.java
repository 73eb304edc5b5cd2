package org.loops.dsl.checks.safety.domain;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A constant plus whole multiples of unknowns, such as {@code in + 8*i - 1}. */
public final class LinearForm implements AbstractValue {
  private static final Unknown[] NO_UNKNOWNS = {};
  private static final BigInteger[] NO_FACTORS = {};

  public static final LinearForm ZERO = of(0);

  /** Oldest first. No factor is 0. */
  private final Unknown[] unknowns;

  private final BigInteger[] factors;
  private final BigInteger constant;
  private int hash;

  private LinearForm(Unknown[] unknowns, BigInteger[] factors, BigInteger constant) {
    this.unknowns = unknowns;
    this.factors = factors;
    this.constant = constant;
  }

  public static LinearForm of(BigInteger constant) {
    return new LinearForm(NO_UNKNOWNS, NO_FACTORS, constant);
  }

  public static LinearForm of(long constant) {
    return of(BigInteger.valueOf(constant));
  }

  public static LinearForm of(Unknown unknown) {
    return new LinearForm(
        new Unknown[] {unknown}, new BigInteger[] {BigInteger.ONE}, BigInteger.ZERO);
  }

  public boolean isConstant() {
    return unknowns.length == 0;
  }

  public BigInteger constant() {
    return constant;
  }

  /** The number of its unknowns. */
  public int size() {
    return unknowns.length;
  }

  public List<Unknown> unknowns() {
    return List.of(unknowns);
  }

  Unknown unknown(int index) {
    return unknowns[index];
  }

  BigInteger factor(int index) {
    return factors[index];
  }

  public BigInteger factor(Unknown unknown) {
    for (int index = 0; index < unknowns.length; index++) {
      if (unknowns[index].equals(unknown)) {
        return factors[index];
      }
    }
    return BigInteger.ZERO;
  }

  public boolean mentions(Predicate<Unknown> test) {
    for (Unknown unknown : unknowns) {
      if (test.test(unknown)) {
        return true;
      }
    }
    return false;
  }

  boolean has(Unknown unknown) {
    return factor(unknown).signum() != 0;
  }

  boolean isData() {
    return !mentions(unknown -> unknown.origin() != Unknown.Origin.DATA);
  }

  @Override
  public void forEachUnknown(Consumer<Unknown> action) {
    Arrays.asList(unknowns).forEach(action);
  }

  /** Without its constant. */
  public LinearForm direction() {
    return withConstant(BigInteger.ZERO);
  }

  LinearForm withConstant(BigInteger other) {
    return new LinearForm(unknowns, factors, other);
  }

  public LinearForm plus(BigInteger number) {
    return withConstant(constant.add(number));
  }

  public LinearForm plus(long number) {
    return plus(BigInteger.valueOf(number));
  }

  public LinearForm plus(LinearForm other) {
    if (other.isConstant() || isConstant()) {
      return isConstant() ? other.plus(constant) : plus(other.constant);
    }
    Unknown[] merged = new Unknown[size() + other.size()];
    BigInteger[] sums = new BigInteger[merged.length];
    int count = 0;
    for (int left = 0, right = 0; left < size() || right < other.size(); ) {
      int order = Integer.compare(serial(left), other.serial(right));
      merged[count] = order <= 0 ? unknowns[left] : other.unknowns[right];
      BigInteger sum = order <= 0 ? factors[left++] : BigInteger.ZERO;
      sums[count] = order >= 0 ? sum.add(other.factors[right++]) : sum;
      count += Math.abs(sums[count].signum());
    }
    return new LinearForm(
        Arrays.copyOf(merged, count), Arrays.copyOf(sums, count), constant.add(other.constant));
  }

  private int serial(int index) {
    return index < size() ? unknowns[index].serial() : Integer.MAX_VALUE;
  }

  public LinearForm minus(LinearForm other) {
    return other.isConstant() ? plus(other.constant.negate()) : plus(other.negated());
  }

  public LinearForm negated() {
    return map((unknown, factor) -> factor.negate(), constant.negate());
  }

  /** The form that is at least 0 exactly where this one is not. */
  public LinearForm complement() {
    return negated().plus(-1);
  }

  public LinearForm times(BigInteger number) {
    return number.equals(BigInteger.ONE)
        ? this
        : map((unknown, factor) -> factor.multiply(number), constant.multiply(number));
  }

  public LinearForm times(long number) {
    return times(BigInteger.valueOf(number));
  }

  /** The greatest common divisor of the factors, which is 0 for a constant. */
  public BigInteger stride() {
    BigInteger stride = BigInteger.ZERO;
    for (BigInteger factor : factors) {
      stride = stride.gcd(factor);
    }
    return stride;
  }

  public boolean isMultipleOf(BigInteger number) {
    return constant.mod(number).signum() == 0 && stride().mod(number).signum() == 0;
  }

  /** Divides by a positive divisor of the stride, and rounds down. */
  LinearForm floorDivide(BigInteger divisor) {
    return map(
        (unknown, factor) -> factor.divide(divisor), Interval.floorDivide(constant, divisor));
  }

  /** The form with the smallest factors that is at least 0 exactly where this one is. */
  LinearForm reduced() {
    BigInteger stride = stride();
    return stride.compareTo(BigInteger.ONE) > 0 ? floorDivide(stride) : this;
  }

  /** Keeps the constant, and the terms of some unknowns. */
  public LinearForm keeping(Predicate<Unknown> kept) {
    return map((unknown, factor) -> kept.test(unknown) ? factor : BigInteger.ZERO, constant);
  }

  /** Replaces all of these unknowns at once. */
  public LinearForm substitute(Map<Unknown, LinearForm> values) {
    LinearForm result = keeping(unknown -> !values.containsKey(unknown));
    for (int index = 0; index < size(); index++) {
      if (values.containsKey(unknowns[index])) {
        result = result.plus(values.get(unknowns[index]).times(factors[index]));
      }
    }
    return result;
  }

  /** A positive multiple of this form, plus the multiple of the other that cancels the unknown. */
  LinearForm eliminating(Unknown unknown, LinearForm other) {
    BigInteger theirs = other.factor(unknown);
    return times(theirs.abs()).minus(other.times(factor(unknown)).times(theirs.signum()));
  }

  LinearForm map(BiFunction<Unknown, BigInteger, BigInteger> change, BigInteger newConstant) {
    if (isConstant()) {
      return of(newConstant);
    }
    Unknown[] kept = new Unknown[size()];
    BigInteger[] changed = new BigInteger[size()];
    int count = 0;
    for (int index = 0; index < size(); index++) {
      kept[count] = unknowns[index];
      changed[count] = change.apply(unknowns[index], factors[index]);
      count += Math.abs(changed[count].signum());
    }
    return count == size()
        ? new LinearForm(unknowns, changed, newConstant)
        : new LinearForm(Arrays.copyOf(kept, count), Arrays.copyOf(changed, count), newConstant);
  }

  @Override
  public boolean equals(Object other) {
    return this == other
        || (other instanceof LinearForm form
            && constant.equals(form.constant)
            && Arrays.equals(unknowns, form.unknowns)
            && Arrays.equals(factors, form.factors));
  }

  @Override
  public int hashCode() {
    if (hash == 0) {
      hash = 31 * (31 * Arrays.hashCode(unknowns) + Arrays.hashCode(factors)) + constant.hashCode();
    }
    return hash;
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    for (int index = 0; index < size(); index++) {
      BigInteger size = factors[index].abs();
      text.append(factors[index].signum() < 0 ? " - " : " + ")
          .append(size.equals(BigInteger.ONE) ? "" : size + "*")
          .append(unknowns[index]);
    }
    if (constant.signum() != 0 || isConstant()) {
      text.append(constant.signum() < 0 ? " - " : " + ").append(constant.abs());
    }
    return (text.charAt(1) == '-' ? "-" : "") + text.substring(" + ".length());
  }
}
