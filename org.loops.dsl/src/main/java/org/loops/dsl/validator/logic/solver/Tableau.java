package org.loops.dsl.validator.logic.solver;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;

/**
 * Finds rational values within some {@link VariableBounds} that satisfy linear equations, or the
 * bounds that rule them out. Each equation gives one basic unknown in terms of the others, which
 * have integers as their values. Trusted.
 */
final class Tableau {
  /** After so many pivots it follows Bland's rule, which cannot cycle. */
  private static final int FREE_PIVOTS = 30;

  /** The sum is 0, and has a positive factor for the basic unknown. */
  private static final class Row {
    int basic;
    IntegerSum sum;

    /** The basic value times its factor, or null if another value has changed since. */
    BigInteger scaled;
  }

  private final VariableBounds bounds;
  private final IntConsumer meter;
  private final List<Row> rows = new ArrayList<>();
  private Row[] byBasic;
  private BigInteger[] values;

  /** The values are where it starts from. */
  Tableau(VariableBounds bounds, BigInteger[] values, IntConsumer meter) {
    this.bounds = bounds;
    this.values = values;
    this.byBasic = new Row[values.length];
    this.meter = meter;
  }

  /** Makes an unknown that is in no equation yet equal to a sum of others. */
  void define(int unknown, IntegerSum sum) {
    if (unknown >= values.length) {
      values = Arrays.copyOf(values, 2 * unknown);
      byBasic = Arrays.copyOf(byBasic, 2 * unknown);
    }
    Row row = new Row();
    row.basic = unknown;
    row.sum = IntegerSum.unknown(unknown).minus(sum);
    for (int other : sum.unknowns) {
      if (byBasic[other] != null) {
        substitute(byBasic[other], row);
      }
    }
    rows.add(row);
    byBasic[unknown] = row;
  }

  /** Call it for each new bound. */
  void obey(VariableBounds.Bound bound) {
    if (byBasic[bound.unknown()] == null && !bound.admits(values[bound.unknown()])) {
      set(bound.unknown(), bound.value());
    }
  }

  /** Rounded down. */
  BigInteger value(int unknown) {
    Row row = byBasic[unknown];
    return row == null ? values[unknown] : IntegerSum.floor(scaled(row), row.sum.factor(unknown));
  }

  boolean isInteger(int unknown) {
    Row row = byBasic[unknown];
    return row == null
        || row.sum.factor(unknown).equals(ONE)
        || scaled(row).mod(row.sum.factor(unknown)).signum() == 0;
  }

  /**
   * Bounds that contradict each other. Otherwise all values are within theirs afterwards, if it may
   * go on so long.
   */
  Optional<BitSet> conflict(BooleanSupplier mayGoOn) {
    for (int pivots = 0; mayGoOn.getAsBoolean(); pivots++) {
      meter.accept(1 + rows.size() / 8);
      Row broken = null;
      for (Row row : rows) {
        broken = (broken == null || row.basic < broken.basic) && excess(row) != 0 ? row : broken;
      }
      if (broken == null) {
        return Optional.empty();
      }
      boolean isAbove = excess(broken) > 0;
      int entering = entering(broken, isAbove, pivots < FREE_PIVOTS);
      if (entering < 0) {
        return Optional.of(blocking(broken, isAbove));
      }
      pivot(broken, entering, bounds.get(broken.basic, isAbove));
    }
    return Optional.empty();
  }

  /** 1 if the basic value is above its bounds, and -1 if it is below. */
  private int excess(Row row) {
    BigInteger factor = row.sum.factor(row.basic);
    if (scaled(row).compareTo(IntegerSum.product(factor, bounds.get(row.basic, true))) > 0) {
      return 1;
    }
    return scaled(row).compareTo(IntegerSum.product(factor, bounds.get(row.basic, false))) < 0
        ? -1
        : 0;
  }

  /**
   * An unknown that has room to move the basic one back. The least factor keeps values integers,
   * and leaves the wraps alone.
   */
  private int entering(Row row, boolean isAbove, boolean isFree) {
    int best = -1;
    for (int at = 0; at < row.sum.unknowns.length; at++) {
      int unknown = row.sum.unknowns[at];
      BigInteger factor = row.sum.factors[at];
      boolean hasRoom =
          unknown != row.basic
              && !values[unknown].equals(bounds.get(unknown, factor.signum() > 0 == isAbove));
      if (hasRoom
          && (best < 0 || (isFree && factor.abs().compareTo(row.sum.factor(best).abs()) < 0))) {
        best = unknown;
      }
    }
    return best;
  }

  private BitSet blocking(Row row, boolean isAbove) {
    BitSet places = new BitSet();
    for (int at = 0; at < row.sum.unknowns.length; at++) {
      bounds.blame(row.sum.unknowns[at], row.sum.factors[at].signum() > 0 == isAbove, places);
    }
    return places;
  }

  /**
   * A sum of integers that is a fraction because this basic unknown is: that one, without the whole
   * multiples of the others in it. Where {@code x} and {@code y} are large, {@code x - y} may have
   * only a few values left.
   */
  IntegerSum fractionalPart(int basic) {
    IntegerSum sum = byBasic[basic].sum;
    return sum.quotients(sum.factor(basic), RoundingMode.HALF_DOWN);
  }

  private void pivot(Row row, int entering, BigInteger value) {
    byBasic[row.basic] = null;
    values[row.basic] = value;
    byBasic[entering] = row;
    row.basic = entering;
    row.sum = row.sum.factor(entering).signum() > 0 ? row.sum : row.sum.negated();
    row.scaled = null;
    for (Row other : rows) {
      if (other != row) {
        substitute(row, other);
      }
    }
  }

  /** Takes the basic unknown of the first row out of the second. */
  private void substitute(Row definition, Row row) {
    BigInteger factor = row.sum.factor(definition.basic);
    if (factor.signum() != 0) {
      IntegerSum sum =
          row.sum
              .times(definition.sum.factor(definition.basic))
              .plus(definition.sum, factor.negate());
      meter.accept(sum.unknowns.length);
      row.sum = sum.dividedBy(sum.divisor(ZERO));
      row.scaled = null;
    }
  }

  private void set(int unknown, BigInteger value) {
    values[unknown] = value;
    for (Row row : rows) {
      row.scaled = row.sum.factor(unknown).signum() == 0 ? row.scaled : null;
    }
  }

  private BigInteger scaled(Row row) {
    if (row.scaled == null) {
      row.scaled = row.sum.value(unknown -> unknown == row.basic ? ZERO : values[unknown]).negate();
    }
    return row.scaled;
  }
}
