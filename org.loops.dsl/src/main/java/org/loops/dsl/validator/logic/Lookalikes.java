package org.loops.dsl.validator.logic;


import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.loops.dsl.term.Term;

/** Pairs the parts of two terms that have the same values in some samples. Not trusted. */
final class Lookalikes {
  /** So many wrong guesses, beyond the right ones, end the guessing on weak evidence. */
  private static final int PATIENCE = 8;

  /** Values that say little, such as those of conditions, come with the latest input they use. */
  private record Look(List<Term> values, int input) {}

  private final List<Sample> samples;
  private final Map<Look, Term> first = new HashMap<>();
  private final Map<Look, Term> second = new HashMap<>();
  private final Map<Term, Integer> inputs = new HashMap<>();
  private int credit = PATIENCE;

  Lookalikes(List<Sample> samples) {
    this.samples = samples;
  }

  /**
   * Takes the parts in the order of their age, and offers each an earlier one of the other term.
   */
  void offer(Term part, Cones.Owner owner, Predicate<Term> isAccepted) {
    if (ByteArrays.isArray(part)) {
      return;
    }
    int input = 0;
    for (Term operand : part.operands()) {
      input = Math.max(input, inputs.getOrDefault(operand, 0));
    }
    inputs.put(part, input == 0 || ByteArrays.is(ByteArrays.LOAD, part) ? part.id() : input);
    List<Term> values = samples.stream().map(sample -> sample.value(part)).toList();
    boolean isWeak = values.stream().allMatch(value -> value.value(true).bitLength() <= 1);
    Look look = new Look(values, isWeak ? inputs.get(part) : 0);
    Term partner = (owner == Cones.Owner.FIRST ? second : first).get(look);
    if (owner != Cones.Owner.BOTH && partner != null && credit > (isWeak ? 0 : -4 * PATIENCE)) {
      if (isAccepted.test(partner)) {
        credit = Math.min(credit + 1, 4 * PATIENCE);
        return;
      }
      credit--;
    }
    if (owner != Cones.Owner.SECOND) {
      first.put(look, part);
    }
    if (owner != Cones.Owner.FIRST) {
      second.put(look, part);
    }
  }
}
