package org.loops.dsl.validator.logic.solver;

import static java.math.BigInteger.ZERO;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import org.loops.dsl.term.WordRange;

/** The bounds of the unknowns of some {@link IntegerSearch}, in one case of the search. Trusted. */
final class Box {
  /**
   * The sum is not negative.
   *
   * @param cases has a bit for the depth of each case split that this rests on
   */
  record Row(IntegerSum sum, BigInteger cases) {}

  private record Bound(BigInteger value, BigInteger cases) {}

  /** The lower and the upper bound of each unknown in turn. */
  private final Bound[] bounds;

  Box(List<WordRange> ranges) {
    bounds = new Bound[2 * ranges.size()];
    Arrays.setAll(
        bounds,
        at -> new Bound(at % 2 == 0 ? ranges.get(at / 2).min() : ranges.get(at / 2).max(), ZERO));
  }

  Box(Box other) {
    bounds = other.bounds.clone();
  }

  int unknowns() {
    return bounds.length / 2;
  }

  BigInteger bound(int unknown, boolean upper) {
    return bounds[index(unknown, upper)].value();
  }

  BigInteger width(int unknown) {
    return bound(unknown, true).subtract(bound(unknown, false));
  }

  void set(int unknown, boolean upper, BigInteger value, BigInteger cases) {
    bounds[index(unknown, upper)] = new Bound(value, cases);
  }

  Row row(int unknown, boolean upper) {
    Bound bound = bounds[index(unknown, upper)];
    IntegerSum above = IntegerSum.unknown(unknown).plus(bound.value().negate());
    return new Row(upper ? above.negated() : above, bound.cases());
  }

  /** The greatest or the least value of a sum. */
  BigInteger extreme(IntegerSum sum, boolean greatest) {
    BigInteger value = sum.constant;
    for (int at = 0; at < sum.unknowns.length; at++) {
      BigInteger factor = sum.factors[at];
      BigInteger bound = bound(sum.unknowns[at], factor.signum() > 0 == greatest);
      value = bound.signum() == 0 ? value : value.add(IntegerSum.product(factor, bound));
    }
    return value;
  }

  /** The cases that the greatest value of a sum rests on. */
  BigInteger cases(IntegerSum sum) {
    BigInteger cases = ZERO;
    for (int at = 0; at < sum.unknowns.length; at++) {
      cases = cases.or(bounds[index(sum.unknowns[at], sum.factors[at].signum() > 0)].cases());
    }
    return cases;
  }

  /** A row of the inequalities, without the unknowns that have only one value left. */
  Row reduced(IntegerSum sum) {
    Row row = new Row(sum, ZERO);
    for (int at = 0; at < sum.unknowns.length; at++) {
      if (width(sum.unknowns[at]).signum() == 0) {
        Row bound = row(sum.unknowns[at], sum.factors[at].signum() > 0);
        row =
            new Row(
                row.sum().plus(bound.sum(), sum.factors[at].abs()), row.cases().or(bound.cases()));
      }
    }
    return row;
  }

  private static int index(int unknown, boolean upper) {
    return 2 * unknown + (upper ? 1 : 0);
  }
}
