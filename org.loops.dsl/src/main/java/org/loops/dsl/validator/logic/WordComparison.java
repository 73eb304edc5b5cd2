package org.loops.dsl.validator.logic;

import com.google.common.collect.Ordering;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Stream;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.Prover.Effort;
import org.loops.dsl.validator.logic.solver.Answer;

/**
 * Proves terms equal under one guard. It goes up through the parts that the two do not share,
 * proves those equal that look alike, and puts one in the place of the other. So an early
 * difference costs one small question, and all that is built on it becomes one term. Trusted.
 */
final class WordComparison {
  private record Attempt(Term one, Term other, Effort effort) {}

  private final Logic logic;
  private final Guard guard;
  private final Deduction deduction;
  private final Sampling sampling;

  /** Leads from each term that was met to an equal one, and in the end to one that stays. */
  private final Map<Term, Term> equal = new HashMap<>();

  private final Map<Term, Boolean> equations = new HashMap<>();

  /** Each pair of arrays is tried once, since its proof may come upon the same pair. */
  private final Set<Attempt> tried = new HashSet<>();

  WordComparison(Logic logic, Guard guard, Deduction deduction, Sampling sampling) {
    this.logic = logic;
    this.guard = guard;
    this.deduction = deduction;
    this.sampling = sampling;
  }

  /** A way to prove two terms of one width equal. */
  private interface Proof {
    boolean holds(Term one, Term other, Samples samples, Effort effort);
  }

  boolean proves(Term one, Term other, Effort effort) {
    if (latest(one).equals(latest(other))) {
      return true;
    }
    boolean isLinear = Cones.differLinearly(one, other);
    if (isLinear && deduction.proves(one.equalTo(other), Set.of(), Effort.GUESS)) {
      link(one, other);
      return true;
    }
    if (effort == Effort.FULL && logic.comparesLanes() && opensAlike(one, other)) {
      link(one, other);
      return true;
    }
    for (Effort each : Effort.values()) {
      if (each.compareTo(effort) > 0 || (isLinear && effort == Effort.GUESS)) {
        break;
      }
      Samples samples = sampling.of(deduction, one, other, each);
      deduction.witness().filter(witness -> isLinear).ifPresent(samples::learn);
      if (!samples.tellApart(one, other, each)) {
        align(one, other);
        if (!logic.comparesLanes()) {
          sweep(updated(one), updated(other), samples, each, this::provesOpened);
        }
        if (merges(one, other, samples, each, this::provesOpened)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Whether they become one term, once no load is left that a guess would not look behind. */
  private boolean opensAlike(Term one, Term other) {
    for (Effort effort : Effort.values()) {
      Opening opening = opening(one, other, effort);
      if (haveSameLanes(opening.open(one), opening.open(other))) {
        return true;
      }
      if (!opening.hasStopped()) {
        break;
      }
    }
    return false;
  }

  private static boolean haveSameLanes(Term one, Term other) {
    List<List<Term>> lanes = one.equals(other) ? List.of() : lanes(one, other);
    return lanes.size() != 1
        && lanes.stream().allMatch(lane -> haveSameLanes(lane.get(0), lane.get(1)));
  }

  private Opening opening(Term one, Term other, Effort effort) {
    Set<Term> own = Cones.unshared(one, other);
    return deduction
        .opening(logic.comparesLanes() ? Cones.withWords(own) : own, effort)
        .downTo(effort == Effort.GUESS ? Cones.floor(one, other) : Set.of());
  }

  /** Makes one term of each two parts of these that it can prove equal. */
  void sweep(Term one, Term other) {
    align(one, other);
    if (!logic.comparesLanes()) {
      Samples samples = sampling.random(deduction, one, other);
      sweep(updated(one), updated(other), samples, Effort.GUESS, this::provesOpened);
    }
  }

  /** The same for opened terms, and without any premise. */
  void sweepLocally(Term one, Term other) {
    sweep(
        updated(one),
        updated(other),
        sampling.random(deduction, one, other),
        Effort.GUESS,
        this::isValid);
  }

  /** Puts the addresses of both at constant distances, where it can prove those. */
  private void align(Term one, Term other) {
    new Cursors(logic, updated(one), updated(other))
        .offer(
            (a, b) -> sampling.of(deduction, a, b, Effort.FULL).first().get(0),
            this::mergesQuickly);
  }

  /** Opens what the two do not share, and compares their lanes. */
  private boolean provesOpened(Term one, Term other, Samples samples, Effort effort) {
    if (ByteArrays.isArray(one) || ByteArrays.isArray(other)) {
      return provesArrays(one, other, effort);
    }
    // Where two loads differ only in their arrays, all later loads from those become one too.
    if (!logic.comparesLanes()
        && Stream.of(one, other).allMatch(each -> ByteArrays.is(ByteArrays.LOAD, each))
        && one.operand(1).equals(other.operand(1))
        && merges(one.operand(0), other.operand(0), samples, effort, this::provesOpened)) {
      return true;
    }
    Opening opening = opening(one, other, effort);
    List<List<Term>> lanes = lanes(opening.open(one), opening.open(other));
    Proof proof = lanes.size() > 1 ? this::provesOpened : this::provesLane;
    return lanes.stream()
        .allMatch(lane -> merges(lane.get(0), lane.get(1), samples, effort, proof));
  }

  /** Only arrays without undefined bytes can stand for each other. */
  private boolean provesArrays(Term one, Term other, Effort effort) {
    return Stream.of(one, other)
            .allMatch(each -> ByteArrays.isArray(each) && !logic.arrays().hasUndefined(each))
        && tried.add(new Attempt(one, other, effort))
        && new ArrayComparison(logic, guard, deduction, effort).proves(one, other, 0);
  }

  private boolean provesLane(Term one, Term other, Samples samples, Effort effort) {
    BiPredicate<Term, Term> proof = (a, b) -> merges(a, b, samples, effort, this::provesSwept);
    return provesAsReduction(one, other, samples, proof)
        || provesSwept(one, other, samples, effort);
  }

  /** Takes apart two long chains of one operation, and proves their words equal one by one. */
  private boolean provesAsReduction(
      Term one, Term other, Samples samples, BiPredicate<Term, Term> proof) {
    Partners partners = new Partners(samples, deduction);
    if (Stream.of(one, other).anyMatch(each -> each.op() == Op.ADD || each.op() == Op.SUBTRACT)) {
      Summands summands = new Summands(one, other, logic.budget());
      if (summands.isLong()) {
        summands.cancelPairs(partners, proof);
      }
      return summands.cancel(samples.first().get(0), proof);
    }
    return Reordering.agree(one, other, logic.budget(), partners, proof)
        || Reordering.conditions(one, other)
            .filter(
                both -> Reordering.agree(both.get(0), both.get(1), logic.budget(), partners, proof))
            .isPresent();
  }

  private boolean provesSwept(Term one, Term other, Samples samples, Effort effort) {
    boolean multiplies =
        Cones.unshared(one, other).stream()
            .anyMatch(part -> part.op() == Op.MULTIPLY && !part.operand(1).isConstant());
    if (!multiplies && isValid(one, other, samples, Effort.GUESS)) {
      return true;
    }
    List<Term> sides = sides(one, other);
    sweep(
        sides.get(0),
        sides.get(1),
        samples,
        effort,
        effort == Effort.GUESS ? this::isValid : this::provesNearby);
    link(other, sides.contains(other) ? other : rebuiltDownTo(other, sides));
    return merges(one, other, samples, effort, this::provesDirectly);
  }

  /** Where a condition is to be a constant, the lookalikes are in the two that it joins. */
  private static List<Term> sides(Term one, Term other) {
    Term rest = other;
    while (one.isConstant() && rest.operands().size() == 1) {
      rest = rest.operand(0);
    }
    return one.isConstant() && rest.operands().size() == 2 && Cones.isConnective(rest)
        ? rest.operands()
        : List.of(one, other);
  }

  private Term rebuiltDownTo(Term term, List<Term> parts) {
    return parts.contains(term) ? latest(term) : rebuilt(term, each -> rebuiltDownTo(each, parts));
  }

  /** Whether two words are equal whatever the parts are that they share. */
  private boolean isValid(Term one, Term other, Samples samples, Effort effort) {
    return withoutPremises(one, other, effort) instanceof Answer.Impossible;
  }

  private Answer withoutPremises(Term one, Term other, Effort effort) {
    Term claim = one.equalTo(other);
    return claim.is(1) || Reordering.areSame(one, other, logic.budget())
        ? new Answer.Impossible()
        : deduction.againstAlone(claim, Cones.unshared(one, other), effort);
  }

  /** Parts may look alike by chance, and far premises are slow to show that. */
  private boolean provesNearby(Term one, Term other, Samples samples, Effort effort) {
    return provesDirectly(one, other, samples, Effort.GUESS)
        || (!samples.tellApart(one, other, effort) && isValid(one, other, samples, effort));
  }

  private boolean provesDirectly(Term one, Term other, Samples samples, Effort effort) {
    Set<Term> own = Cones.unshared(one, other);
    for (Effort each : EnumSet.range(Effort.GUESS, effort)) {
      // Premises do not make a question easier that is too hard without them.
      Answer alone = withoutPremises(one, other, each);
      if (alone instanceof Answer.Impossible
          || ((alone instanceof Answer.Possible || each == Effort.FULL)
              && deduction.proves(one.equalTo(other), own, each))) {
        return true;
      }
    }
    deduction.witness().ifPresent(samples::learn);
    return false;
  }

  /**
   * Cuts both words wherever both are joined from parts. Wide words without such a place, and
   * masked ones, are cut wherever either is.
   */
  private static List<List<Term>> lanes(Term one, Term other) {
    SortedSet<Integer> ends = ends(one);
    boolean haveCommonCut =
        one.op() == Op.CONCAT
            && other.op() == Op.CONCAT
            && Sets.intersection(ends, ends(other)).size() > 1;
    if ((one.bits() > Long.SIZE && !haveCommonCut)
        || one.op() == Op.AND
        || other.op() == Op.AND
        || Set.of(Op.CONCAT, Op.OR).equals(EnumSet.of(one.op(), other.op()))) {
      ends.addAll(ends(other));
    } else {
      ends.retainAll(ends(other));
    }
    List<List<Term>> lanes = new ArrayList<>();
    int low = 0;
    for (int end : ends) {
      lanes.add(List.of(one.extract(low, end - low), other.extract(low, end - low)));
      low = end;
    }
    return lanes;
  }

  private static SortedSet<Integer> ends(Term word) {
    if (word.op() == Op.ZERO_EXTEND) {
      return new TreeSet<>(List.of(word.operand(0).bits(), word.bits()));
    }
    SortedSet<Integer> ends = new TreeSet<>();
    for (Term part : word.op() == Op.CONCAT ? word.operands() : List.of(word)) {
      ends.add(part.bits() + (ends.isEmpty() ? 0 : ends.last()));
    }
    return ends;
  }

  private void sweep(Term one, Term other, Samples samples, Effort effort, Proof proof) {
    Lookalikes lookalikes = new Lookalikes(one, other, samples.first(), effort);
    for (Term part : lookalikes.parts()) {
      logic.budget().spend(1);
      link(part, rebuilt(part, this::latest));
      // Conditions look alike too often to be worth premises.
      Proof suitable =
          part.bits() == 1 ? (a, b, any, full) -> isValid(a, b, any, Effort.GUESS) : proof;
      lookalikes.offer(
          part, latest(part), partner -> merges(part, partner, samples, effort, suitable));
    }
  }

  private boolean merges(Term one, Term other, Samples samples, Effort effort, Proof proof) {
    boolean isEqual =
        latest(one).equals(latest(other))
            || (one.bits() == other.bits()
                && !samples.tellApart(one, other, effort)
                && proof.holds(latest(one), latest(other), samples, effort));
    if (isEqual) {
      // What is built on the older term has been seen already, and would not follow it.
      List<Term> byAge =
          Ordering.from(Comparator.comparingInt(Term::id))
              .sortedCopy(List.of(latest(one), latest(other)));
      link(byAge.get(1), byAge.get(0));
    }
    return isEqual;
  }

  /** The term with all that is known so far put into it. */
  Term updated(Term term) {
    if (!term.isConstant() && !equal.containsKey(term)) {
      logic.budget().spend(1);
      Term rebuilt = rebuilt(term, this::updated);
      equal.putIfAbsent(term, term);
      link(term, rebuilt);
    }
    return latest(term);
  }

  private boolean mergesQuickly(Term one, Term other) {
    boolean isEqual = equations.computeIfAbsent(one.equalTo(other), deduction::provesQuickly);
    if (isEqual) {
      link(one, other);
    }
    return isEqual;
  }

  private Term rebuilt(Term term, Function<Term, Term> change) {
    Term chosen = term.op() == Op.SELECT ? logic.under(guard, term) : term;
    if (!chosen.equals(term)) {
      return change.apply(chosen);
    }
    List<Term> operands = new ArrayList<>();
    term.operands().forEach(operand -> operands.add(change.apply(operand)));
    return term.with(operands);
  }

  private void link(Term term, Term better) {
    Term from = latest(term);
    Term to = latest(better);
    if (from.isConstant()) {
      equal.put(to, to.isConstant() ? to : from);
    } else {
      equal.put(from, to);
    }
  }

  Term latest(Term term) {
    Term last = term;
    for (Term next = equal.get(last); next != null && !next.equals(last); next = equal.get(last)) {
      last = next;
    }
    // The way is cut short, since the budget does not count its steps.
    Term passed = term;
    while (!passed.equals(last)) {
      passed = equal.put(passed, last);
    }
    return last;
  }
}
