package org.loops.dsl.validator.logic.solver;

import static java.math.BigInteger.ONE;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.term.WordRange;

/**
 * The bounds that an {@link IntegerSearch} has put on its unknowns so far, in their order, each
 * with the earlier ones that it follows from. A set of them is a set of their places. Trusted.
 */
final class VariableBounds {
  /** The unknown is at most the value, or at least. */
  record Bound(int unknown, boolean isUpper, BigInteger value) {
    Bound opposite() {
      return new Bound(unknown, !isUpper, isUpper ? value.add(ONE) : value.subtract(ONE));
    }

    boolean admits(BigInteger number) {
      return isUpper ? number.compareTo(value) <= 0 : number.compareTo(value) >= 0;
    }
  }

  /**
   * @param previous the place of the bound that it tightens, or -1
   * @param level how many bounds up to this one were guessed
   */
  record Entry(Bound bound, int previous, int level, BitSet reasons) {}

  private final List<WordRange> ranges;
  private final List<Entry> trail = new ArrayList<>();

  /** The places of the lower and the upper bound of each unknown in turn. */
  private int[] latest = {};

  VariableBounds(List<WordRange> ranges) {
    this.ranges = ranges;
    grow();
  }

  /** Takes in the unknowns that were added to the ranges. */
  void grow() {
    int old = latest.length;
    latest = Arrays.copyOf(latest, 2 * ranges.size());
    Arrays.fill(latest, old, latest.length, -1);
  }

  int size() {
    return trail.size();
  }

  Entry entry(int place) {
    return trail.get(place);
  }

  BigInteger get(int unknown, boolean upper) {
    return valueAt(latest[index(unknown, upper)], unknown, upper);
  }

  BigInteger width(int unknown) {
    return get(unknown, true).subtract(get(unknown, false));
  }

  boolean implies(Bound bound) {
    return bound.admits(get(bound.unknown(), bound.isUpper()));
  }

  boolean excludes(Bound bound) {
    return !bound.admits(get(bound.unknown(), !bound.isUpper()));
  }

  /** Adds the place of the present bound on that side, unless it is the unknown's range. */
  void blame(int unknown, boolean upper, BitSet places) {
    if (latest[index(unknown, upper)] >= 0) {
      places.set(latest[index(unknown, upper)]);
    }
  }

  /** The same for the earliest bound that excludes this one. */
  void blameFor(Bound excluded, BitSet places) {
    boolean upper = !excluded.isUpper();
    int place = latest[index(excluded.unknown(), upper)];
    while (place >= 0
        && !excluded.admits(valueAt(entry(place).previous(), excluded.unknown(), upper))) {
      place = entry(place).previous();
    }
    if (place >= 0) {
      places.set(place);
    }
  }

  /** The bound must be neither implied nor excluded. Without reasons it is a guess. */
  void add(Bound bound, Optional<BitSet> reasons) {
    int index = index(bound.unknown(), bound.isUpper());
    int level = (trail.isEmpty() ? 0 : entry(size() - 1).level()) + (reasons.isEmpty() ? 1 : 0);
    trail.add(new Entry(bound, latest[index], level, reasons.orElseGet(BitSet::new)));
    latest[index] = size() - 1;
  }

  /** Takes back all guesses but the first so many, and what follows from them. */
  void backTo(int level) {
    while (!trail.isEmpty() && entry(size() - 1).level() > level) {
      Entry last = trail.remove(size() - 1);
      latest[index(last.bound().unknown(), last.bound().isUpper())] = last.previous();
    }
  }

  private BigInteger valueAt(int place, int unknown, boolean upper) {
    WordRange range = ranges.get(unknown);
    return place >= 0 ? entry(place).bound().value() : upper ? range.max() : range.min();
  }

  private static int index(int unknown, boolean upper) {
    return 2 * unknown + (upper ? 1 : 0);
  }
}
