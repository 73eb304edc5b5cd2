package org.loops.dsl.validator.product;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.execution.Course;
import org.loops.dsl.validator.execution.Frontier;
import org.loops.dsl.validator.execution.Frontier.Stop;
import org.loops.dsl.validator.execution.Origin;
import org.loops.dsl.validator.execution.Path;
import org.loops.dsl.validator.execution.Point;
import org.loops.dsl.validator.execution.Position;
import org.loops.dsl.validator.execution.Symbols;
import org.loops.dsl.validator.execution.Unproved;
import org.loops.dsl.validator.logic.Guard;
import org.loops.dsl.validator.logic.Logic;
import org.loops.dsl.validator.logic.Prover.Effort;

/**
 * Runs the source until all of its executions that pass a guard are at a wanted point. On the way
 * they may only leave a loop, and make calls that a target may leave out. Trusted.
 */
final class Follower {
  /** How often the source may pass the head of one loop while the target passes none. */
  private static final int MOST_VISITS = 3;

  private final Lockstep lockstep;
  private final Logic logic;
  private final Rehearsal rehearsal;
  private final Frontier sources;
  private final Guard guard;
  private final Predicate<Point> isWanted;
  private final Frontier elsewhere = new Frontier();
  private final Map<Position, Integer> visits = new HashMap<>();

  /** The executions that were seen at a wanted point, for the report. */
  private Guard arrived = Guard.NEVER;

  Follower(Lockstep lockstep, Frontier sources, Guard guard, Predicate<Point> isWanted) {
    this.lockstep = lockstep;
    this.logic = lockstep.logic();
    this.rehearsal = lockstep.rehearsal();
    this.sources = sources;
    this.guard = guard;
    this.isWanted = isWanted;
  }

  /** Takes those executions out of the frontier. There are none if the guard is impossible. */
  Optional<Stop> follow(Origin origin, String action) {
    Optional<Stop> found = Optional.empty();
    while (found.isEmpty() && !sources.isEmpty()) {
      logic.budget().spend(1);
      found = visit(sources.takeInnermost());
    }
    sources.addAll(elsewhere, each -> each);
    found.ifPresent(any -> sources.remove(guard));
    if (found.isEmpty() && !refutes(guard)) {
      String complaint = "may %s where the source does not".formatted(action);
      throw Unproved.of(origin, complaint, logic, guard.andNot(arrived), Term.FALSE);
    }
    return found;
  }

  private Optional<Stop> visit(Stop stop) {
    Point point = stop.point();
    Guard own = stop.path().guard();
    arrived = isWanted.test(point) ? arrived.or(own) : arrived;
    // A target of the same shape has merged even the paths that are not wanted, into its terms.
    boolean keepsUp =
        stop.path().side().mirrors() && point instanceof Point.Code step && !step.doubtful();
    if (own.and(guard).isNever() && !keepsUp) {
      elsewhere.add(point, stop.path());
    } else if (point instanceof Point.Code code) {
      // A target of the same shape has not asked, unless this is a loop that it lacks.
      boolean asks = code.doubtful() && (!stop.path().side().mirrors() || !visits.isEmpty());
      if (asks && isImpossible(own, own)) {
        sources.exclude(own);
      } else {
        code.step().run(stop.path(), sources);
      }
    } else if (logic.prover().isEvident(own, Term.FALSE)) {
      sources.exclude(own);
    } else if (isWanted.test(point) && hasAll(point, own)) {
      elsewhere.add(point, stop.path());
      return Optional.of(new Stop(point, stop.path().under(guard)));
    } else if (point instanceof Point.Cut) {
      elsewhere.add(point, stop.path());
    } else if (point instanceof Point.Head head
        && head.course().isPresent()
        && isImpossible(own, own.and(guard))) {
      elsewhere.add(point, stop.path());
    } else if (point instanceof Point.Head head && head.course().isPresent()) {
      Path path = stop.path().under(own.and(guard));
      Term goesOn = head.course().get().has(path, 1);
      Stream.of(true, false)
          .filter(ends -> isSure(head.course().get(), path, ends))
          .findFirst()
          .ifPresent(ends -> logic.assumptions().add(path.guard(), ends ? goesOn.not() : goesOn));
      pass(stop);
    } else if (isImpossible(own, own)) {
      sources.exclude(own);
    } else if (isImpossible(own, own.and(guard))) {
      elsewhere.add(point, stop.path());
    } else {
      pass(stop);
    }
    return Optional.empty();
  }

  private boolean hasAll(Point point, Guard own) {
    boolean isVector = point instanceof Point.Head head && head.course().isPresent();
    return guard.implies(own) || (isVector && rehearsal.skips()) || refutes(guard.andNot(own));
  }

  /** A path that all the wanted executions take is not worth the question. */
  private boolean isImpossible(Guard own, Guard asked) {
    return !guard.implies(own) && noting(asked, logic.prover().refutesQuickly(asked));
  }

  private boolean refutes(Guard asked) {
    return noting(asked, logic.prover().refutes(asked, Effort.FULL));
  }

  /** The other side may still have such a path among its choices, so the answer is kept. */
  private boolean noting(Guard asked, boolean isRefuted) {
    logic.assumptions().add(asked, Term.truth(!isRefuted));
    return isRefuted;
  }

  /** Whether a vector loop goes on is simple to prove for each way that has led to its head. */
  private boolean isSure(Course course, Path path, boolean ends) {
    Term goesOn = course.has(path, 1);
    return lockstep
        .cases(path.guard(), List.of(course.position(path)))
        .map(cases -> cases.stream().allMatch(each -> isSure(course, path.under(each), ends)))
        .orElseGet(
            () -> logic.prover().provesOfCounters(path.guard(), ends ? goesOn.not() : goesOn));
  }

  private void pass(Stop stop) {
    Point point = stop.point();
    Guard own = stop.path().guard();
    Path passing = stop.path().under(own.and(guard));
    if (point instanceof Point.Head head
        && visits.merge(head.position(), 1, Integer::sum) <= MOST_VISITS) {
      head.step().run(passing, sources);
    } else if (point instanceof Point.Call call && call.optional() && !isWanted.test(point)) {
      sources.add(call.resume().apply(passing, new Symbols(logic)), passing);
    } else {
      elsewhere.add(point, stop.path());
      return;
    }
    elsewhere.add(point, stop.path().under(own.andNot(guard)));
  }
}
