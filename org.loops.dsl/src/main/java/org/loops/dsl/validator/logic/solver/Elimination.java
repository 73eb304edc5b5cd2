package org.loops.dsl.validator.logic.solver;

import static java.math.BigInteger.ZERO;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Looks for a contradiction among linear inequalities on integers, by the method of Fourier and
 * Motzkin. It adds up rows so that an unknown cancels, and rounds: {@code 2 * x - 1 >= 0} becomes
 * {@code x - 1 >= 0}. Trusted.
 */
final class Elimination {
  /** An unknown, and the rows that bounded it in terms of those that went later. */
  record Step(int unknown, List<IntegerSum> rows) {}

  private final Box box;
  private final Map<IntegerSum, Box.Row> byFactors = new LinkedHashMap<>();
  private final List<Step> steps = new ArrayList<>();
  private Optional<BigInteger> contradiction = Optional.empty();
  private int work;

  Elimination(Box box) {
    this.box = box;
  }

  void add(Box.Row row) {
    work += 1 + row.sum().unknowns.length;
    IntegerSum sum =
        row.sum().isConstant() ? row.sum() : row.sum().dividedBy(row.sum().divisor(ZERO));
    if (box.extreme(sum, true).signum() < 0) {
      contradiction = Optional.of(contradiction.orElse(row.cases().or(box.cases(sum))));
    } else if (box.extreme(sum, false).signum() < 0) {
      byFactors.merge(
          sum.withoutConstant(),
          new Box.Row(sum, row.cases()),
          (one, other) -> one.sum().constant.compareTo(other.sum().constant) <= 0 ? one : other);
    }
  }

  /** The cases that a contradiction rests on, if so much work finds one. */
  Optional<BigInteger> run(int mostWork) {
    while (contradiction.isEmpty() && !byFactors.isEmpty() && work <= mostWork) {
      eliminate(Trials.cheapest(byFactors.keySet(), box.unknowns()), mostWork);
    }
    return contradiction;
  }

  int work() {
    return work;
  }

  List<Step> steps() {
    return steps;
  }

  private void eliminate(int unknown, int mostWork) {
    work += byFactors.size() / 4;
    List<Box.Row> lower = new ArrayList<>(List.of(box.row(unknown, false)));
    List<Box.Row> upper = new ArrayList<>(List.of(box.row(unknown, true)));
    List<IntegerSum> all = new ArrayList<>();
    for (Box.Row row : byFactors.values()) {
      int sign = row.sum().factor(unknown).signum();
      if (sign != 0) {
        (sign > 0 ? lower : upper).add(row);
        all.add(row.sum());
      }
    }
    byFactors.keySet().removeIf(sum -> sum.factor(unknown).signum() != 0);
    steps.add(new Step(unknown, all));
    // Where two rows form an equation, the sums without either of them follow from the others.
    Optional<IntegerSum> zero = Trials.equation(all, unknown);
    Optional<IntegerSum> opposite = zero.map(IntegerSum::negated);
    for (Box.Row below : lower) {
      for (Box.Row above : upper) {
        if (work <= mostWork
            && (zero.isEmpty()
                || zero.get().equals(below.sum())
                || opposite.get().equals(above.sum()))) {
          IntegerSum scaled = below.sum().times(above.sum().factor(unknown).negate());
          add(
              new Box.Row(
                  scaled.plus(above.sum(), below.sum().factor(unknown)),
                  below.cases().or(above.cases())));
        }
      }
    }
  }
}
