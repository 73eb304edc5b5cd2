package org.loops.dsl.validator.logic;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.Prover.Effort;

/** Some {@link Sample}s for the same premises. Not trusted. */
final class Samples {
  /** So many samples that other searches came upon are kept. */
  private static final int MOST_LEARNT = 4;

  private final List<Term> premises;
  private final List<Sample> first;
  private final boolean lawful;
  private final Deque<Sample> learnt = new ArrayDeque<>();

  /** If they are not {@code lawful}, none were found that satisfy the premises. */
  Samples(List<Term> premises, List<Sample> first, boolean lawful) {
    this.premises = premises;
    this.first = first;
    this.lawful = lawful;
  }

  List<Sample> first() {
    return first;
  }

  void learn(Sample sample) {
    if (!learnt.contains(sample) && sample.satisfies(premises)) {
      learnt.addFirst(sample);
    }
    if (learnt.size() > MOST_LEARNT) {
      learnt.removeLast();
    }
  }

  /** Whether it is not worth that effort to try to prove the two equal. */
  boolean tellApart(Term one, Term other, Effort effort) {
    Predicate<Sample> differs =
        sample -> !Lookalikes.value(sample, one).equals(Lookalikes.value(sample, other));
    return (lawful
            ? first.stream().anyMatch(differs)
            : effort == Effort.GUESS && first.stream().allMatch(differs))
        || learnt.stream().anyMatch(differs);
  }
}
