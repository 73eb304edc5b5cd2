package org.loops.dsl.validator.logic.solver;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.loops.dsl.term.WordRange;

/**
 * Decides whether integers in given ranges can keep some sums from being negative. It narrows the
 * ranges, tries values, and hands the rows that these break to an {@link Elimination}, or else
 * splits a range in two. A contradiction knows the splits that it rests on, so the other half of
 * any other split is skipped. Trusted, but the {@link Trials} that steer it are not.
 */
final class IntegerSearch {
  /** {@code x < y} and {@code y < x} would narrow each other almost for ever. */
  private static final int MOST_NARROWINGS = 3;

  private final List<WordRange> ranges;
  private final List<IntegerSum> rows;
  private final ListMultimap<Integer, IntegerSum> uses = ArrayListMultimap.create();
  private final Set<IntegerSum> active = new LinkedHashSet<>();
  private final Trials trials;
  private final LongConsumer meter;
  private int steps;
  private Optional<BigInteger[]> solution = Optional.empty();

  IntegerSearch(List<WordRange> ranges, List<IntegerSum> rows, LongConsumer meter, int steps) {
    this.ranges = ranges;
    this.rows = rows;
    this.meter = meter;
    this.steps = steps;
    rows.forEach(row -> Arrays.stream(row.unknowns).forEach(unknown -> uses.put(unknown, row)));
    this.trials = new Trials(uses);
  }

  Answer solve(Function<BigInteger[], Answer> reader) {
    return refute(new Box(ranges), rows, 0).isPresent()
        ? new Answer.Impossible()
        : solution.map(reader).orElseGet(Answer.Unknown::new);
  }

  /** The cases that a contradiction rests on, if one is found. */
  private Optional<BigInteger> refute(Box box, List<IntegerSum> changed, int depth) {
    Optional<BigInteger> contradiction = narrow(box, changed);
    while (contradiction.isEmpty() && steps > 0) {
      Elimination elimination = new Elimination(box);
      for (IntegerSum row : active) {
        if (Trials.flag(row, box).isEmpty()) {
          elimination.add(box.reduced(row));
        }
      }
      contradiction = elimination.run(steps);
      spend(elimination.work());
      if (contradiction.isPresent() || steps <= 0) {
        break;
      }
      spend(rows.size());
      BigInteger[] values = new BigInteger[ranges.size()];
      Optional<Trials.Split> split = trials.choose(box, elimination.steps(), values);
      if (split.isPresent()) {
        return split(box, split.get(), depth);
      }
      List<IntegerSum> broken = rows.stream().filter(row -> Trials.breaks(values, row)).toList();
      if (broken.isEmpty()) {
        solution = Optional.of(values);
        break;
      }
      if (!active.addAll(broken.stream().filter(row -> Trials.flag(row, box).isEmpty()).toList())) {
        return Trials.flag(broken.get(0), box).flatMap(flag -> split(box, flag, depth));
      }
    }
    return contradiction;
  }

  private Optional<BigInteger> split(Box box, Trials.Split split, int depth) {
    BigInteger cases = ZERO;
    for (boolean below : List.of(split.belowFirst(), !split.belowFirst())) {
      Box half = new Box(box);
      BigInteger bound = below ? split.last() : split.last().add(ONE);
      half.set(split.unknown(), below, bound, ONE.shiftLeft(depth));
      Optional<BigInteger> contradiction = refute(half, uses.get(split.unknown()), depth + 1);
      if (contradiction.isEmpty() || !contradiction.get().testBit(depth)) {
        return contradiction;
      }
      cases = cases.or(contradiction.get().clearBit(depth));
    }
    return Optional.of(cases);
  }

  /** No unknown can be further from its best value than the greatest value of a row allows. */
  private Optional<BigInteger> narrow(Box box, List<IntegerSum> changed) {
    Deque<IntegerSum> pending = new ArrayDeque<>(changed);
    int[] narrowings = new int[ranges.size()];
    while (!pending.isEmpty()) {
      spend(1);
      IntegerSum row = pending.remove();
      BigInteger slack = box.extreme(row, true);
      if (slack.signum() < 0) {
        return Optional.of(box.cases(row));
      }
      for (int at = 0; at < row.unknowns.length; at++) {
        int unknown = row.unknowns[at];
        BigInteger factor = row.factors[at];
        if (box.width(unknown).multiply(factor.abs()).compareTo(slack) > 0) {
          boolean upper = factor.signum() < 0;
          BigInteger bound = box.bound(unknown, !upper).subtract(slack.divide(factor));
          box.set(
              unknown,
              upper,
              bound,
              box.cases(row.plus(IntegerSum.unknown(unknown), factor.negate())));
          if (++narrowings[unknown] <= MOST_NARROWINGS) {
            pending.addAll(uses.get(unknown));
          }
        }
      }
    }
    return Optional.empty();
  }

  private void spend(int work) {
    steps -= work;
    meter.accept(work);
  }
}
