package org.loops.dsl.validator.logic.solver;

import static java.math.BigInteger.ZERO;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;
import org.loops.dsl.term.WordRange;

/**
 * Decides whether integers in given ranges can satisfy clauses of linear inequalities. Each sum
 * gets an unknown of its own, so an inequality is a bound. Clauses force bounds, the {@link
 * Tableau} finds values within them, and a clause or a fraction that is still wrong leads to a
 * guess. From each contradiction it learns a clause, as a SAT solver does. Trusted, but any guess
 * is sound.
 */
final class IntegerSearch {
  /** An unknown of no more values than this, such as a wrap, is made an integer first. */
  private static final BigInteger FEW = BigInteger.valueOf(16);

  /** Rounding a large unknown seldom leads to a contradiction, so it counts as so many steps. */
  private static final int ROUNDING = 2000;

  private final List<WordRange> ranges;
  private final int given;
  private final Map<IntegerSum, Integer> names = new HashMap<>();

  /** The sums of the named unknowns that the simplex has yet to hear of. */
  private final Map<Integer, IntegerSum> waiting = new HashMap<>();

  private final List<List<VariableBounds.Bound>> clauses = new ArrayList<>();
  private final ListMultimap<Integer, List<VariableBounds.Bound>> uses = ArrayListMultimap.create();
  private final VariableBounds bounds;
  private final Tableau simplex;
  private final LongConsumer meter;
  private int steps;

  /** How many of the bounds have had their consequences drawn. */
  private int seen;

  /** In each clause, some sum is not negative. */
  IntegerSearch(
      List<WordRange> ranges, List<List<IntegerSum>> sums, LongConsumer meter, int steps) {
    this.ranges = new ArrayList<>(ranges);
    this.given = ranges.size();
    this.meter = meter;
    this.steps = steps;
    for (List<IntegerSum> clause : sums) {
      spend(clause.size());
      if (clause.stream().noneMatch(sum -> sum.range(ranges).min().signum() >= 0)) {
        clauses.add(clause.stream().filter(sum -> !sum.isConstant()).map(this::bound).toList());
      }
    }
    clauses.forEach(this::index);
    this.bounds = new VariableBounds(this.ranges);
    this.simplex = new Tableau(bounds, scattered(this.ranges), this::spend);
  }

  private VariableBounds.Bound bound(IntegerSum sum) {
    IntegerSum reduced = sum.dividedBy(sum.divisor(ZERO));
    boolean isUpper = reduced.factors[0].signum() < 0;
    IntegerSum form = (isUpper ? reduced.negated() : reduced).withoutConstant();
    int unknown =
        form.unknowns.length == 1 ? form.unknowns[0] : names.computeIfAbsent(form, this::name);
    return new VariableBounds.Bound(
        unknown, isUpper, isUpper ? reduced.constant : reduced.constant.negate());
  }

  private int name(IntegerSum form) {
    waiting.put(ranges.size(), form);
    ranges.add(form.range(ranges));
    return ranges.size() - 1;
  }

  private void index(List<VariableBounds.Bound> clause) {
    clause.forEach(bound -> uses.put(bound.unknown(), clause));
  }

  /** Values of all magnitudes, so that a solution makes a telling sample. */
  private static BigInteger[] scattered(List<WordRange> ranges) {
    Random random = new Random(0);
    BigInteger[] values = new BigInteger[ranges.size()];
    for (int unknown = 0; unknown < values.length; unknown++) {
      WordRange range = ranges.get(unknown);
      int bits = range.size().bitLength();
      BigInteger any = bits <= 2 ? ZERO : new BigInteger(1 + random.nextInt(bits - 1), random);
      values[unknown] = any.max(range.min()).min(range.max());
    }
    return values;
  }

  /** The reader is given the value of each unknown. */
  Answer solve(Function<IntFunction<BigInteger>, Answer> reader) {
    Optional<BitSet> conflict = propagate(clauses);
    while (steps > 0) {
      conflict = conflict.or(this::propagate).or(() -> simplex.conflict(() -> steps > 0));
      if (conflict.isEmpty() && steps > 0) {
        Optional<VariableBounds.Bound> guess = guess();
        if (guess.isEmpty()) {
          return reader.apply(simplex::value);
        }
        bounds.add(guess.get(), Optional.empty());
      } else if (conflict.isPresent()) {
        List<VariableBounds.Bound> lesson = learn(conflict.get());
        if (lesson.isEmpty()) {
          return new Answer.Impossible();
        }
        conflict = propagate(List.of(lesson));
      }
    }
    return new Answer.Unknown();
  }

  private Optional<BitSet> propagate() {
    Optional<BitSet> conflict = Optional.empty();
    while (conflict.isEmpty() && seen < bounds.size()) {
      VariableBounds.Bound bound = bounds.entry(seen++).bound();
      Optional.ofNullable(waiting.remove(bound.unknown()))
          .ifPresent(sum -> simplex.define(bound.unknown(), sum));
      simplex.obey(bound);
      conflict = propagate(uses.get(bound.unknown()));
    }
    return conflict;
  }

  /** Adds each bound that is the last one left of its clause. */
  private Optional<BitSet> propagate(List<List<VariableBounds.Bound>> some) {
    spend(1 + some.size() / 2);
    for (List<VariableBounds.Bound> clause : some) {
      VariableBounds.Bound last = null;
      int open = 0;
      for (VariableBounds.Bound bound : clause) {
        if (!bounds.excludes(bound)) {
          last = bound;
          open++;
        }
      }
      if (open == 0 || (open == 1 && !bounds.implies(last))) {
        BitSet reasons = new BitSet();
        clause.stream().filter(bounds::excludes).forEach(each -> bounds.blameFor(each, reasons));
        if (open == 0) {
          return Optional.of(reasons);
        }
        bounds.add(last, Optional.of(reasons));
      }
    }
    return Optional.empty();
  }

  /**
   * Replaces bounds of a conflict by their reasons until one is left of the latest guess, and goes
   * back to where the others rule that one out. The clause is empty if no guess is to blame.
   */
  private List<VariableBounds.Bound> learn(BitSet conflict) {
    int last = conflict.length() - 1;
    while (level(last) > 0 && level(conflict.previousSetBit(last - 1)) == level(last)) {
      conflict.clear(last);
      conflict.or(bounds.entry(last).reasons());
      last = conflict.length() - 1;
    }
    List<VariableBounds.Bound> lesson =
        conflict.stream()
            .filter(place -> level(place) > 0)
            .mapToObj(place -> bounds.entry(place).bound().opposite())
            .toList();
    index(lesson);
    bounds.backTo(last < 0 ? 0 : level(conflict.previousSetBit(last - 1)));
    seen = Math.min(seen, bounds.size());
    return lesson;
  }

  private int level(int place) {
    return place < 0 ? 0 : bounds.entry(place).level();
  }

  private OptionalInt narrowestFraction() {
    spend(given / 8);
    int best = -1;
    for (int unknown = 0; unknown < given; unknown++) {
      if (!simplex.isInteger(unknown)
          && (best < 0 || bounds.width(unknown).compareTo(bounds.width(best)) < 0)) {
        best = unknown;
      }
    }
    return best < 0 ? OptionalInt.empty() : OptionalInt.of(best);
  }

  /** There is none if the values are a solution. */
  private Optional<VariableBounds.Bound> guess() {
    OptionalInt fraction = narrowestFraction();
    if (fraction.isPresent() && bounds.width(fraction.getAsInt()).compareTo(FEW) < 0) {
      return Optional.of(
          new VariableBounds.Bound(fraction.getAsInt(), true, simplex.value(fraction.getAsInt())));
    }
    spend(clauses.size() / 8);
    for (List<VariableBounds.Bound> clause : clauses) {
      if (!isMet(clause)) {
        return clause.stream().filter(each -> !bounds.excludes(each)).findFirst();
      }
    }
    return fraction.stream().mapToObj(this::rounded).findFirst();
  }

  private VariableBounds.Bound rounded(int fraction) {
    IntegerSum part = simplex.fractionalPart(fraction);
    steps -= ROUNDING;
    VariableBounds.Bound bound = bound(part.negated().plus(part.value(simplex::value)));
    bounds.grow();
    // The sum may be one that has a name, and bounds, already.
    return bounds.implies(bound) || bounds.excludes(bound)
        ? new VariableBounds.Bound(fraction, true, simplex.value(fraction))
        : bound;
  }

  private boolean isMet(List<VariableBounds.Bound> clause) {
    for (VariableBounds.Bound bound : clause) {
      if (bounds.implies(bound)
          || (!bounds.excludes(bound) && bound.admits(value(bound.unknown())))) {
        return true;
      }
    }
    return false;
  }

  private BigInteger value(int unknown) {
    IntegerSum sum = waiting.get(unknown);
    return sum == null ? simplex.value(unknown) : sum.value(simplex::value);
  }

  private void spend(int work) {
    steps -= work;
    meter.accept(work);
  }
}
