package org.loops.dsl.validator.logic;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.Prover.Effort;

/** Pairs the parts of two terms that have the same values in some samples. Not trusted. */
final class Lookalikes {
  /** So many wrong guesses, beyond the right ones, end the guessing. */
  private static final int PATIENCE = 6;

  /** Weak evidence is not worth a question with more parts than this. */
  private static final int MOST_PARTS = 300;

  /** A choice often looks like one of its branches, so a part may have several lookalikes. */
  private static final int MOST_PARTNERS = 3;

  /** Values that say little, such as those of conditions, come with the latest input they use. */
  private record Look(List<Term> values, int input) {}

  private final List<Sample> samples;
  private final Map<Term, Cones.Owner> owners;
  private final Set<Term> unpaired;

  /**
   * No solver sees through a product unless its factors are one term, so these are always tried.
   */
  private final Set<Term> factors = new HashSet<>();

  private final ListMultimap<Look, Term> first = ArrayListMultimap.create();
  private final ListMultimap<Look, Term> second = ArrayListMultimap.create();
  private final Map<Term, Integer> inputs = new HashMap<>();
  private final Map<Term, Cones.Owner> rebuiltFrom = new HashMap<>();
  private int weakCredit;
  private int credit;
  private final int mostCredit;

  /** With full effort each guess is dear, so the first wrong one is the last. */
  Lookalikes(Term one, Term other, List<Sample> samples, Effort effort) {
    this.samples = samples;
    this.owners = Cones.owners(one, other);
    this.unpaired = new HashSet<>(List.of(one, other));
    this.credit =
        effort == Effort.GUESS ? PATIENCE + Math.min(owners.size() / 16, 8 * PATIENCE) : 1;
    this.mostCredit = effort == Effort.GUESS ? 10 * PATIENCE : 1;
    this.weakCredit = effort == Effort.GUESS ? 2 * PATIENCE : 0;
    for (Term part : owners.keySet()) {
      boolean isUnwritten = ByteArrays.isArray(part) && !ByteArrays.is(ByteArrays.STORE, part);
      unpaired.addAll(isUnwritten ? List.of(part) : Reordering.links(part));
      if (part.op() == Op.MULTIPLY) {
        part.operands()
            .forEach(each -> factors.add(each.operands().size() == 1 ? each.operand(0) : each));
      }
    }
  }

  /** In the order in which they were made. */
  Set<Term> parts() {
    return owners.keySet();
  }

  static Term value(Sample sample, Term part) {
    return ByteArrays.isArray(part)
        ? Term.constant(sample.fingerprint(part), part.bits())
        : sample.value(part);
  }

  /** Offers a part an earlier one of the other term, unless it has been rebuilt as one. */
  void offer(Term part, Term rebuilt, Predicate<Term> isAccepted) {
    int input = 0;
    for (Term operand : part.operands()) {
      input = Math.max(input, inputs.getOrDefault(operand, 0));
    }
    inputs.put(part, input == 0 || ByteArrays.is(ByteArrays.LOAD, part) ? part.id() : input);
    Cones.Owner owner = owners.get(part);
    boolean isSettled = owner != rebuiltFrom.computeIfAbsent(rebuilt, key -> owner);
    boolean isFactor = factors.contains(part);
    if (isSettled || (!isFactor && (unpaired.contains(part) || credit <= 0))) {
      return;
    }
    List<Term> values = samples.stream().map(sample -> value(sample, part)).toList();
    boolean saysLittle =
        values.stream().allMatch(value -> value.value(true).bitLength() <= 1)
            || (values.get(0).value(true).bitLength() <= Byte.SIZE
                && Set.copyOf(values).size() == 1);
    Look look = new Look(values, saysLittle ? inputs.get(part) : 0);
    boolean isWeak = saysLittle || isOneSided(part);
    List<Term> partners =
        Lists.reverse((owner == Cones.Owner.FIRST ? second : first).get(look)).stream()
            .limit(MOST_PARTNERS)
            .filter(
                each -> owner != Cones.Owner.BOTH && (!isWeak || isFactor || isWorthIt(part, each)))
            .sorted(Comparator.comparing(each -> each.op() != part.op()))
            .toList();

    if (!partners.isEmpty()) {
      int gain = partners.stream().anyMatch(isAccepted) ? 1 : -1;
      weakCredit = Math.min(weakCredit + (isWeak ? gain : 0), 4 * PATIENCE);
      credit = Math.min(credit + (isWeak ? 0 : gain), mostCredit);
    }
    if (owner != Cones.Owner.SECOND) {
      first.put(look, part);
    }
    if (owner != Cones.Owner.FIRST) {
      second.put(look, part);
    }
  }

  /** Whether it is a choice that all samples make in the same way. */
  private boolean isOneSided(Term part) {
    return part.op() == Op.SELECT
        && samples.stream().map(each -> each.value(part.operand(0))).distinct().count() == 1;
  }

  private boolean isWorthIt(Term part, Term partner) {
    return weakCredit > 0 && Cones.unshared(part, partner).size() < MOST_PARTS;
  }
}
