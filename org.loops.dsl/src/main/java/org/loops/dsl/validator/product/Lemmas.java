package org.loops.dsl.validator.product;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.execution.Course;
import org.loops.dsl.validator.execution.HeldValue;
import org.loops.dsl.validator.execution.Path;
import org.loops.dsl.validator.execution.PathPair;
import org.loops.dsl.validator.execution.Point;
import org.loops.dsl.validator.execution.Unproved;
import org.loops.dsl.validator.logic.Guard;
import org.loops.dsl.validator.logic.Logic;
import org.loops.dsl.validator.logic.Prover.Effort;

/**
 * Proves what a checkpoint claims. Where paths have met, their values are choices, and a claim on
 * those is hard. But it held on each path before they met, so it takes them apart again. Trusted.
 */
final class Lemmas {
  private final Lockstep lockstep;
  private final Logic logic;
  private final Point.Checkpoint hint;
  private final Course course;

  Lemmas(Lockstep lockstep, Point.Checkpoint hint, Course course) {
    this.lockstep = lockstep;
    this.logic = lockstep.logic();
    this.hint = hint;
    this.course = course;
  }

  /** Proves a condition on the state, and keeps it for later questions. */
  void learn(PathPair state, Function<PathPair, Term> fact, String complaint) {
    Term claim = fact.apply(state);
    if (!claim.is(1) && !lockstep.rehearsal().skips() && !holdsByCases(state, fact)) {
      throw Unproved.of(hint.origin(), complaint, logic, state.guard(), claim);
    }
    logic.assumptions().add(state.guard(), claim);
  }

  boolean holdsByCases(PathPair state, Function<PathPair, Term> fact) {
    Term claim = fact.apply(state);
    if (claim.is(1) || logic.prover().isEvident(state.guard(), claim)) {
      return true;
    }
    Path source = state.source();
    return cases(state, hint.from().apply(state.target().detached()), course.position(source))
        .map(cases -> cases.stream().allMatch(each -> holdsByCases(each, fact)))
        .orElseGet(() -> holds(state.guard(), claim));
  }

  /**
   * An equation on counters follows from the premises, where one on data follows from its sides.
   */
  private boolean holds(Guard where, Term claim) {
    return logic.prover().provesOfCounters(where, claim)
        || logic.prover().proves(where, claim, Effort.FULL);
  }

  /** Where paths have met, it compares each by itself, since they agreed before they met. */
  boolean agree(
      PathPair state, Function<Path, HeldValue> ofSource, Function<Path, HeldValue> ofTarget) {
    HeldValue mine = ofSource.apply(state.source());
    HeldValue theirs = ofTarget.apply(state.target());
    if (mine.term().equals(theirs.term())
        || logic.prover().isEvident(state.guard(), mine.term().equalTo(theirs.term()))) {
      return true;
    }
    return cases(state, mine.term(), logic.hasKeptChoices() ? theirs.term() : mine.term())
        .map(cases -> cases.stream().allMatch(each -> agree(each, ofSource, ofTarget)))
        .orElseGet(
            () ->
                lockstep.isVoid(state.guard())
                    || lockstep.isSame(state.guard(), mine, theirs, Effort.FULL));
  }

  /** If one of the terms chooses between paths that have met, each of those by itself. */
  Optional<List<PathPair>> cases(PathPair state, Term... terms) {
    return lockstep
        .cases(state.guard(), List.of(terms))
        .map(guards -> guards.stream().map(state::under).toList());
  }
}
