package org.loops.dsl.validator.logic;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.Prover.Effort;
import org.loops.dsl.validator.logic.solver.Answer;
import org.loops.dsl.validator.logic.solver.Solver;
import org.loops.dsl.validator.logic.solver.Suitability;

/**
 * Proves conditions under one guard, by showing that their opposite contradicts the premises. It
 * starts with a few parts of a few premises, and looks further only if that fails. Trusted.
 */
final class Deduction {
  /**
   * How far one attempt looks.
   *
   * @param parts of each condition
   * @param conjuncts of the guard, which are taken even if they seem unrelated
   * @param congruences between loads
   */
  private record Reach(int parts, int premises, int conjuncts, int congruences) {}

  private static final Reach NEAR = new Reach(Relevance.REACH, 32, 2, 0);
  private static final List<Reach> REACHES =
      List.of(NEAR, new Reach(400, 150, 8, 100), new Reach(20_000, 1000, 1000, 1000));

  /** An opened term may have so many times the parts that it had. */
  private static final int GROWTH = 32;

  private static final int FEW_PARTS = 12;
  private static final int LANE_PARTS = 200;

  /** How often a {@link Focus} may grow. */
  static final int FEW_STEPS = 4;

  static final int FULL_STEPS = 12;

  private final Logic logic;
  private final Guard guard;
  private final Solver solver;
  private final Relevance relevance;
  private final Aliasing aliasing;
  private final List<Term> conjuncts;
  private final Set<Term> premises;
  private final Map<Assumptions.Assumption, Term> assumed = new HashMap<>();
  private Optional<Sample> witness = Optional.empty();

  Deduction(Logic logic, Guard guard, Solver solver, Relevance relevance) {
    this.logic = logic;
    this.guard = guard;
    this.solver = solver;
    this.relevance = relevance;
    this.conjuncts = List.copyOf(guard.conjuncts());
    this.premises = new HashSet<>(conjuncts);
    this.aliasing = new Aliasing(logic, this::provesQuickly);
  }

  Guard guard() {
    return guard;
  }

  /** The conditions that make up the guard, the latest first. They are premises. */
  List<Term> conjuncts() {
    return conjuncts;
  }

  /** What an assumption says under the guard, which makes that a premise. */
  Term premise(Assumptions.Assumption assumption) {
    return assumed.computeIfAbsent(
        assumption,
        key -> {
          checkArgument(logic.assumptions().isInForce(assumption), "it was taken back");
          Term fact = assumption.under(guard);
          premises.add(fact);
          return fact;
        });
  }

  /** Whoever chose the conditions may only have taken premises and the opposite of the claim. */
  private List<Term> checked(List<Term> conditions, Term claim) {
    checkArgument(
        conditions.stream().allMatch(each -> premises.contains(each) || each.equals(claim.not())),
        "a condition is no premise");
    return conditions;
  }

  /** The {@code own} parts of the claim are always looked into. */
  boolean proves(Term claim, Set<Term> own, Effort effort) {
    if (own.stream().allMatch(Suitability::isLinear)
        && provesInFocus(claim, effort == Effort.FULL ? FULL_STEPS : FEW_STEPS)) {
      return true;
    }
    for (Reach reach : effort == Effort.FULL ? REACHES : List.of(NEAR)) {
      Effort each = reach.equals(NEAR) ? Effort.GUESS : effort;
      List<Term> conditions = against(claim, own, reach);
      boolean isSmall = effort == Effort.FULL || Cones.areSmall(conditions);
      for (boolean opened : List.of(false, true)) {
        if (witness.isPresent() && isSmall && witness.get().satisfies(conditions)) {
          break;
        }
        Answer answer = solve(conditions, own, reach, opened, each);
        if (answer instanceof Answer.Impossible) {
          return true;
        }
        if (answer instanceof Answer.Possible possible && isSmall) {
          witness = Optional.of(Sample.of(possible.values(), 0, logic));
        }
      }
    }
    return false;
  }

  boolean provesInFocus(Term claim, int steps) {
    Focus focus = new Focus(relevance, this, claim);
    for (int step = 0; step < steps && (step == 0 || focus.grow()); step++) {
      if (solver.solve(checked(focus.conditions(), claim), focus.inner(), Effort.GUESS.limits)
          instanceof Answer.Impossible) {
        return true;
      }
    }
    return false;
  }

  /** The values that the last search came upon. They may spare the next one. */
  Optional<Sample> witness() {
    return witness;
  }

  /**
   * Whether the claim can fail if its other parts may be anything. Only its loads have premises.
   */
  Answer againstAlone(Term claim, Set<Term> own, Effort effort) {
    Term opposite = claim.not();
    if (logic.comparesLanes() && failsInEachCase(opposite)) {
      return new Answer.Impossible();
    }
    Set<Term> inner = Cones.nearest(opposite, 2, own, term -> term.bits() == 1);
    Answer answer = solver.solve(List.of(opposite), inner, effort.limits);
    if (answer instanceof Answer.Possible) {
      // It may rest on a shared part right below, such as the condition of two choices.
      inner = Cones.nearest(opposite, FEW_PARTS, own, term -> true);
      answer = solver.solve(List.of(opposite), inner, effort.limits);
    }
    if (answer instanceof Answer.Possible && logic.comparesLanes()) {
      // A lane is small, and its shared parts have much to do with each other.
      Predicate<Term> isWanted = term -> term.op() != Op.FUNCTION;
      inner = Cones.nearest(opposite, LANE_PARTS, own, isWanted);
      List<Term> facts = relevance.onData(this, Cones.loads(opposite));
      inner.addAll(inner(facts, FEW_PARTS, Set.of(), isWanted));
      List<Term> conditions = new ArrayList<>(List.of(opposite));
      conditions.addAll(facts);
      answer = solver.solve(checked(conditions, claim), inner, effort.limits);
    }
    return answer;
  }

  /** A narrow lane often comes of so few bits that the solver can try them all. */
  private boolean failsInEachCase(Term condition) {
    Set<Term> inner =
        Cones.nearest(condition, LANE_PARTS, Set.of(), term -> term.op() != Op.FUNCTION);
    return Cones.inputBits(inner) <= Short.SIZE
        && solver.solve(List.of(condition), inner, Effort.GUESS.limits)
            instanceof Answer.Impossible;
  }

  Opening opening(Set<Term> inner, Effort effort) {
    return new Opening(logic, guard, inner, aliasing, effort);
  }

  /** Opens nothing, so that an opening can ask it. */
  boolean provesQuickly(Term claim) {
    return provesInFocus(claim, FEW_STEPS)
        || solve(against(claim, Set.of(), NEAR), Set.of(), NEAR, false, Effort.GUESS)
            instanceof Answer.Impossible;
  }

  /** Values for which a small condition holds, whatever the premises say. */
  Optional<Sample> example(Term condition) {
    Set<Term> inner =
        Cones.nearest(
            condition, NEAR.parts() * FEW_STEPS, Set.of(), part -> part.op() != Op.FUNCTION);
    return solver.solve(List.of(condition), inner, Effort.GUESS.limits)
            instanceof Answer.Possible possible
        ? Optional.of(Sample.of(possible.values(), 0, logic))
        : Optional.empty();
  }

  /** Values for which the conditions may well hold. */
  Optional<Map<Term, BigInteger>> model(List<Term> conditions, boolean opened, Effort effort) {
    Reach reach = effort == Effort.FULL ? Iterables.getLast(REACHES) : NEAR;
    Answer answer = solve(conditions, Set.of(), reach, opened, effort);
    return answer instanceof Answer.Possible possible
        ? Optional.of(possible.values())
        : Optional.empty();
  }

  private List<Term> against(Term claim, Set<Term> own, Reach reach) {
    Set<Term> parts = Cones.nearest(claim, reach.parts(), own, term -> true);
    List<Term> conditions = new ArrayList<>(List.of(claim.not()));
    boolean doubtsGuard = claim.isConstant() || (own.isEmpty() && !reach.equals(NEAR));
    conditions.addAll(
        relevance.premises(this, parts, doubtsGuard ? reach.conjuncts() : 0, reach.premises()));
    return checked(conditions, claim);
  }

  private Answer solve(
      List<Term> conditions, Set<Term> own, Reach reach, boolean opens, Effort effort) {
    Set<Term> parts = inner(conditions, reach.parts(), own, term -> true);
    if (!opens) {
      return solver.solve(conditions, parts, effort.limits);
    }
    if (parts.stream().noneMatch(part -> part.op() == Op.FUNCTION)) {
      return new Answer.Unknown();
    }
    Opening opening = opening(parts, effort);
    List<Term> opened = new ArrayList<>(conditions.stream().map(opening::open).toList());
    Predicate<Term> isOpen = term -> !opening.isClosed(term);
    Set<Term> inner = inner(opened, GROWTH * reach.parts(), own, isOpen);
    if (solver.solve(opened, Sets.filter(inner, Cones::isConnective), effort.limits)
        instanceof Answer.Impossible impossible) {
      return impossible;
    }
    List<Term> congruences = Opening.congruences(logic, inner, reach.congruences());
    opened.addAll(congruences);
    inner.addAll(inner(congruences, NEAR.parts(), Set.of(), isOpen));
    return solver.solve(opened, inner, effort.limits);
  }

  private Set<Term> inner(List<Term> roots, int count, Set<Term> own, Predicate<Term> isWanted) {
    Set<Term> inner = new LinkedHashSet<>();
    for (Term root : roots) {
      Set<Term> near = Cones.nearest(root, count, own, isWanted);
      logic.budget().spend(near.size());
      inner.addAll(near);
    }
    return inner;
  }
}
