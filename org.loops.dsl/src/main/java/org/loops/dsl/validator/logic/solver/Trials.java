package org.loops.dsl.validator.logic.solver;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.loops.dsl.term.WordRange;

/** The choices in the search of {@link IntegerSearch}: values, orders and splits. Not trusted. */
final class Trials {
  /** The unknown is at most {@code last}, or above it. */
  record Split(int unknown, BigInteger last, boolean belowFirst) {}

  private final ListMultimap<Integer, IntegerSum> uses;
  private final Random random = new Random(0);

  Trials(ListMultimap<Integer, IntegerSum> uses) {
    this.uses = uses;
  }

  /**
   * Gives each unknown a value, first those of an elimination. If no integer is left for one of
   * them, it gives a split that excludes the gap.
   */
  Optional<Split> choose(Box box, List<Elimination.Step> steps, BigInteger[] values) {
    Box chosen = new Box(box);
    BitSet eliminated = new BitSet();
    steps.forEach(step -> eliminated.set(step.unknown()));
    for (Elimination.Step step : Lists.reverse(steps)) {
      for (IntegerSum row : step.rows()) {
        for (int other : row.unknowns) {
          if (!eliminated.get(other) && values[other] == null) {
            fix(chosen, other, fitting(chosen, other), values);
          }
        }
      }
      WordRange range = range(chosen, step.unknown());
      for (IntegerSum row : step.rows()) {
        range = narrowed(range, chosen, row, step.unknown());
      }
      if (range.size().signum() < 0) {
        return Optional.of(around(box, step, range.max()));
      }
      fix(chosen, step.unknown(), range, values);
    }
    for (int unknown = 0; unknown < values.length; unknown++) {
      if (values[unknown] == null) {
        fix(chosen, unknown, fitting(chosen, unknown), values);
      }
    }
    return Optional.empty();
  }

  /** Halves the narrowest range in these rows if it is short, and otherwise cuts at the gap. */
  private static Split around(Box box, Elimination.Step step, BigInteger gap) {
    int narrowest =
        step.rows().stream()
            .flatMap(row -> Arrays.stream(row.unknowns).boxed())
            .min(Comparator.comparing(box::width))
            .orElseThrow();
    if (box.width(narrowest).bitLength() <= Byte.SIZE / 2) {
      BigInteger middle = box.bound(narrowest, false).add(box.width(narrowest).shiftRight(1));
      return new Split(narrowest, middle, true);
    }
    WordRange range = range(box, step.unknown());
    return new Split(step.unknown(), gap.max(range.min()).min(range.max().subtract(ONE)), true);
  }

  /** The values that suit as many rows as can be, the earlier ones first. */
  private WordRange fitting(Box chosen, int unknown) {
    WordRange range = range(chosen, unknown);
    for (IntegerSum row : uses.get(unknown)) {
      if (range.size().signum() > 0) {
        WordRange narrower = narrowed(range, chosen, row, unknown);
        range = narrower.size().signum() < 0 ? range : narrower;
      }
    }
    return range;
  }

  private static WordRange range(Box box, int unknown) {
    return new WordRange(box.bound(unknown, false), box.bound(unknown, true));
  }

  private static WordRange narrowed(WordRange range, Box box, IntegerSum row, int unknown) {
    BigInteger factor = row.factor(unknown);
    BigInteger room = IntegerSum.floor(box.extreme(row, true), factor.abs());
    return factor.signum() > 0
        ? new WordRange(range.min().max(box.bound(unknown, true).subtract(room)), range.max())
        : new WordRange(range.min(), range.max().min(box.bound(unknown, false).add(room)));
  }

  private void fix(Box chosen, int unknown, WordRange range, BigInteger[] values) {
    int bits = range.size().bitLength();
    BigInteger offset = bits == 0 ? ZERO : new BigInteger(1 + random.nextInt(bits), random);
    values[unknown] = range.min().add(offset.min(range.size()));
    chosen.set(unknown, false, values[unknown], ZERO);
    chosen.set(unknown, true, values[unknown], ZERO);
  }

  static boolean breaks(BigInteger[] values, IntegerSum row) {
    BigInteger sum = row.constant;
    for (int at = 0; at < row.unknowns.length; at++) {
      sum = sum.add(IntegerSum.product(row.factors[at], values[row.unknowns[at]]));
    }
    return sum.signum() < 0;
  }

  /** A split of the row's last unknown that has only two or three values, if it has one. */
  static Optional<Split> flag(IntegerSum row, Box box) {
    for (int at = row.unknowns.length - 1; at >= 0; at--) {
      int unknown = row.unknowns[at];
      BigInteger width = box.width(unknown);
      if (width.signum() > 0 && width.compareTo(BigInteger.TWO) <= 0) {
        return Optional.of(
            new Split(unknown, box.bound(unknown, false), row.factors[at].signum() < 0));
      }
    }
    return Optional.empty();
  }

  /** The unknown whose elimination makes the fewest rows, and loses no integers if possible. */
  static int cheapest(Set<IntegerSum> rows, int unknowns) {
    int[] counts = new int[2 * unknowns];
    int[] sizes = new int[2 * unknowns];
    for (IntegerSum row : rows) {
      for (int at = 0; at < row.unknowns.length; at++) {
        int side = 2 * row.unknowns[at] + (row.factors[at].signum() > 0 ? 0 : 1);
        counts[side]++;
        sizes[side] = Math.max(sizes[side], row.factors[at].abs().bitLength() - 1);
      }
    }
    int best = 0;
    long least = Long.MAX_VALUE;
    for (int at = 0; at < counts.length; at += 2) {
      long cost =
          ((long) Math.min(sizes[at], sizes[at + 1]) << Integer.SIZE)
              + (long) counts[at] * counts[at + 1];
      if (counts[at] + counts[at + 1] > 0 && cost < least) {
        best = at / 2;
        least = cost;
      }
    }
    return best;
  }

  /** A row with the least positive factor for the unknown whose opposite is there too. */
  static Optional<IntegerSum> equation(List<IntegerSum> rows, int unknown) {
    Set<IntegerSum> all = new HashSet<>(rows);
    return rows.stream()
        .filter(row -> row.factor(unknown).signum() > 0 && all.contains(row.negated()))
        .min(Comparator.comparing(row -> row.factor(unknown)));
  }
}
