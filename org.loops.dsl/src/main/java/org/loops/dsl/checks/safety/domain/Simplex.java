package org.loops.dsl.checks.safety.domain;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Bounds a form from below, by the dual simplex method in exact integers.
 *
 * <p>Each column stands for a quantity that is never negative: at first, how far an unknown is from
 * the end of its interval that makes the form least. The form is always a constant plus
 * non-negative multiples of the columns, so that constant is a true bound whenever the search
 * stops. A pivot makes a violated inequality a column, which can only raise it.
 */
final class Simplex {
  private static final int MOST_PIVOTS = 48;
  private static final int ENTRIES_PER_STEP = 16;

  /** Stands in for an infinite end. A bound that depends on one is discarded. */
  private static final BigInteger FAR = BigInteger.ONE.shiftLeft(320);

  /** {@code scale * form >= bound}, where the bound mentions only the pinned unknowns. */
  record Bound(BigInteger scale, LinearForm bound) {}

  private enum Column {
    SLACK,
    FROM_INFINITY,
    /** The distance of an unknown from its pin, which has either sign and so is never a pivot. */
    PINNED
  }

  private final List<Unknown> unknowns;
  private final Map<Unknown, BigInteger> pins;
  private final Column[] columns;
  private final BigInteger[] corner;
  private final boolean[] fromAbove;

  /** Each has a factor for each column, then a constant, then the denominator of those. */
  private final List<BigInteger[]> rows = new ArrayList<>();

  /** Where a row has its denominator. */
  private final int scale;

  private final BigInteger[] objective;
  private BigInteger denominator = BigInteger.ONE;
  private boolean contradictory;
  private int work;

  Simplex(
      LinearForm form,
      List<Unknown> unknowns,
      Function<Unknown, Interval> ranges,
      Iterable<LinearForm> inequalities,
      Map<Unknown, BigInteger> pins) {
    this.unknowns = unknowns;
    this.pins = pins;
    columns = new Column[unknowns.size()];
    scale = columns.length + 1;
    corner = new BigInteger[columns.length];
    fromAbove = new boolean[columns.length];
    for (int column = 0; column < columns.length; column++) {
      start(column, form.factor(unknowns.get(column)), ranges.apply(unknowns.get(column)));
    }
    inequalities.forEach(each -> rows.add(row(each)));
    objective = row(form);
    solve();
  }

  private void start(int column, BigInteger factor, Interval range) {
    if (pins.containsKey(unknowns.get(column))) {
      columns[column] = Column.PINNED;
      corner[column] = pins.get(unknowns.get(column));
      return;
    }
    fromAbove[column] = factor.signum() == 0 ? range.low().isEmpty() : factor.signum() < 0;
    Optional<BigInteger> end = fromAbove[column] ? range.high() : range.low();
    columns[column] = end.isPresent() ? Column.SLACK : Column.FROM_INFINITY;
    corner[column] = end.orElse(fromAbove[column] ? FAR : FAR.negate());
    Optional<BigInteger> otherEnd = fromAbove[column] ? range.low() : range.high();
    if (otherEnd.isPresent()) {
      BigInteger[] row = blankRow();
      BigInteger distance = otherEnd.get().subtract(corner[column]);
      row[column] = BigInteger.ONE.negate();
      row[columns.length] = fromAbove[column] ? distance.negate() : distance;
      rows.add(row);
    }
  }

  private BigInteger[] blankRow() {
    BigInteger[] row = new BigInteger[scale + 1];
    Arrays.fill(row, BigInteger.ZERO);
    row[scale] = BigInteger.ONE;
    return row;
  }

  private BigInteger[] row(LinearForm form) {
    BigInteger[] row = blankRow();
    BigInteger constant = form.constant();
    for (int term = 0; term < form.size(); term++) {
      int column = unknowns.indexOf(form.unknown(term));
      BigInteger factor = form.factor(term);
      row[column] = fromAbove[column] ? factor.negate() : factor;
      constant = constant.add(factor.multiply(corner[column]));
    }
    row[columns.length] = constant;
    return row;
  }

  private void solve() {
    int pivots = 0;
    for (int at = 0; at < rows.size() && pivots < MOST_PIVOTS && !contradictory; at++) {
      BigInteger[] row = rows.get(at);
      if (row[columns.length].signum() < 0) {
        int column = enteringColumn(row);
        if (column >= 0) {
          pivot(at, column);
          pivots++;
          at = -1;
        } else {
          contradictory = !uses(row, Column.FROM_INFINITY) && !uses(row, Column.PINNED);
        }
      }
    }
    if (!unknowns.isEmpty()) {
      unknowns.get(0).charge(2 + (work + rows.size() * columns.length) / ENTRIES_PER_STEP);
    }
  }

  /** The column that raises the row at the least cost to the objective, or -1. */
  private int enteringColumn(BigInteger[] row) {
    int best = -1;
    for (int column = 0; column < columns.length; column++) {
      if (row[column].signum() > 0 && columns[column] != Column.PINNED) {
        int order =
            best < 0
                ? -1
                : objective[column]
                    .multiply(row[best])
                    .compareTo(objective[best].multiply(row[column]));
        if (order < 0 || (order == 0 && columns[column] == Column.FROM_INFINITY)) {
          best = column;
        }
      }
    }
    return best;
  }

  /** The row's own value takes the place of the column. */
  private void pivot(int at, int column) {
    BigInteger[] pivotRow = rows.remove(at);
    BigInteger own = pivotRow[scale];
    if (!own.equals(denominator)) {
      Arrays.setAll(pivotRow, each -> pivotRow[each].multiply(denominator).divide(own));
    }
    BigInteger pivot = pivotRow[column];
    rows.forEach(row -> eliminate(row, pivotRow, column));
    eliminate(objective, pivotRow, column);
    if (columns[column] == Column.SLACK) {
      Arrays.setAll(pivotRow, each -> each == column ? denominator : pivotRow[each].negate());
      pivotRow[scale] = pivot;
      rows.add(pivotRow);
    }
    columns[column] = Column.SLACK;
    denominator = pivot;
  }

  /**
   * Bareiss's rule, in which the division leaves no remainder. Most rows lack the column, and keep
   * their old denominators.
   */
  private void eliminate(BigInteger[] row, BigInteger[] pivotRow, int column) {
    BigInteger factor = row[column];
    if (factor.signum() == 0) {
      return;
    }
    work += row.length;
    BigInteger pivot = pivotRow[column];
    BigInteger own = row[scale];
    boolean isWhole = pivot.equals(BigInteger.ONE) && own.equals(BigInteger.ONE);
    for (int other = 0; other < scale; other++) {
      BigInteger entry;
      if (other == column) {
        entry = factor.multiply(denominator);
      } else {
        entry = isWhole ? row[other] : row[other].multiply(pivot);
        if (pivotRow[other].signum() != 0) {
          entry = entry.subtract(factor.multiply(pivotRow[other]));
        }
      }
      row[other] = isWhole || entry.signum() == 0 ? entry : entry.divide(own);
    }
    row[scale] = pivot;
  }

  private boolean uses(BigInteger[] row, Column kind) {
    for (int column = 0; column < columns.length; column++) {
      if (columns[column] == kind && row[column].signum() != 0) {
        return true;
      }
    }
    return false;
  }

  /** Whether the inequalities were found to have no solution. */
  boolean isContradictory() {
    return contradictory;
  }

  Optional<Bound> bound() {
    if (uses(objective, Column.FROM_INFINITY)) {
      return Optional.empty();
    }
    LinearForm bound = LinearForm.of(objective[columns.length]);
    for (int column = 0; column < columns.length; column++) {
      if (columns[column] == Column.PINNED) {
        LinearForm distance = LinearForm.of(unknowns.get(column)).plus(corner[column].negate());
        bound = bound.plus(distance.times(objective[column]));
      }
    }
    return Optional.of(new Bound(objective[scale], bound));
  }

  /** The bound where nothing is pinned, rounded up since the form is an integer. */
  Optional<BigInteger> least() {
    return bound()
        .map(each -> Interval.floorDivide(each.bound().constant().negate(), each.scale()).negate());
  }
}
