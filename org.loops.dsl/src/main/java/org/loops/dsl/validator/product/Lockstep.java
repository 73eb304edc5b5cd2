package org.loops.dsl.validator.product;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.loops.dsl.validator.logic.Guard;
import org.loops.dsl.validator.logic.Logic;
import org.loops.dsl.validator.logic.Prover.Effort;
import org.loops.dsl.validator.product.Frontier.Stop;

/**
 * Runs a target and a source on the same symbols. The target leads. Wherever it comes to a loop, a
 * call or its end, the source must be able to come to the like under the same guard. The proof thus
 * covers every execution in which the source is safe and ends.
 */
public final class Lockstep {
  /** One side of a proof. */
  public interface Program {
    /** Puts the inputs into the locations of a new path, and gives the point where it starts. */
    Point enter(Path path, Symbols inputs);
  }

  private final Logic logic;
  private final Obligations obligations;
  private final Side source;
  private final Side target;
  private final boolean counts;
  private final Map<Position, LoopInvariant> lastInvariants = new HashMap<>();

  /** If it {@code counts}, the two sides may count the iterations of a loop in different ways. */
  public Lockstep(Logic logic, boolean counts) {
    this.logic = logic;
    this.counts = counts;
    this.obligations = new Obligations(logic);
    this.source = new Side(logic, obligations, true);
    this.target = new Side(logic, obligations, false);
  }

  public Side source() {
    return source;
  }

  public Side target() {
    return target;
  }

  /** Returns if the proof succeeds. */
  public void prove(Program ofSource, Program ofTarget) {
    Symbols inputs = new Symbols(logic);
    Obligations.Mark start = obligations.mark();
    BiFunction<Program, Side, Frontier> entered =
        (program, side) -> {
          Frontier frontier = new Frontier();
          Path path = new Path(side);
          frontier.add(program.enter(path, inputs), path);
          return frontier;
        };
    Frontier sources = entered.apply(ofSource, source);
    Frontier targets = entered.apply(ofTarget, target);
    while (!targets.isEmpty()) {
      advance(targets, sources);
    }
    obligations.prove(start, Guard.ALWAYS);
  }

  /** Runs the first of the target's paths on. */
  void advance(Frontier targets, Frontier sources) {
    logic.budget().spend(1);
    Stop stop = targets.takeFirst();
    Path path = stop.path();
    if (stop.point() instanceof Point.Code code) {
      code.step().run(path, targets);
    } else if (stop.point() instanceof Point.Head head) {
      follow(
              sources,
              path.guard(),
              each -> isSameLoop(each, head),
              head.origin(),
              "enter this loop")
          .ifPresentOrElse(
              partner -> new LoopProof(this, partner, stop).run(targets, sources),
              () -> targets.exclude(path.guard()));
    } else if (stop.point() instanceof Point.Call call) {
      call(call, path, targets, sources);
    } else {
      Point.End end = (Point.End) stop.point();
      Map<Object, Value> results = end.results().apply(path);
      follow(sources, path.guard(), Point.End.class::isInstance, end.origin(), "return")
          .ifPresent(
              partner -> {
                Point.End last = (Point.End) partner.point();
                Origin origin = end.origin().or(last.origin());
                compare(
                    last.results().apply(partner.path()), results, path.guard(), origin, "leave");
              });
    }
  }

  private static boolean isSameLoop(Point point, Point.Head head) {
    return point instanceof Point.Head other && !Collections.disjoint(head.names(), other.names());
  }

  private void call(Point.Call call, Path path, Frontier targets, Frontier sources) {
    Map<Object, Value> arguments = call.arguments().apply(path);
    Predicate<Point> isSame =
        each ->
            each instanceof Point.Call other
                && other.callee().equals(call.callee())
                && (call.origin().instruction().isPresent() || isSameSite(call, other));
    Optional<Stop> partner = follow(sources, path.guard(), isSame, call.origin(), "make this call");
    if (partner.isEmpty()) {
      targets.exclude(path.guard());
      return;
    }
    Point.Call other = (Point.Call) partner.get().point();
    Path beside = partner.get().path();
    Origin origin = call.origin().or(other.origin());
    compare(other.arguments().apply(beside), arguments, path.guard(), origin, "pass");
    Symbols results = new Symbols(logic);
    targets.add(call.resume().apply(path, results), path);
    sources.add(other.resume().apply(beside, results), beside);
  }

  private static boolean isSameSite(Point.Call one, Point.Call other) {
    return one.origin()
        .statement()
        .map(site -> site.span())
        .equals(other.origin().statement().map(site -> site.span()));
  }

  private void compare(
      Map<Object, Value> wanted,
      Map<Object, Value> given,
      Guard guard,
      Origin origin,
      String verb) {
    given.forEach(
        (key, value) -> {
          Value expected = wanted.get(key);
          if (expected == null || !isSame(guard, expected, value, Effort.FULL)) {
            throw new Unproved(
                origin,
                "may %s another value in %s".formatted(verb, key),
                Optional.ofNullable(expected)
                    .map(each -> new Unproved.Difference(guard, each.term(), value.term())));
          }
        });
  }

  /** Whether the second value is the first, wherever that is defined. */
  boolean isSame(Guard guard, Value first, Value second, Effort effort) {
    Guard where = guard.and(first.defined());
    return where.isNever()
        || (first.term().bits() == second.term().bits()
            && logic
                .prover()
                .provesSame(where, first.term(), second.term(), first.bytes(), effort));
  }

  /**
   * Runs the source until all of its executions that pass the guard are at a wanted point, and
   * takes them out of the frontier. There are none if the guard is impossible. On the way they may
   * only leave a loop, and make calls that a target may leave out.
   */
  Optional<Stop> follow(
      Frontier sources, Guard guard, Predicate<Point> isWanted, Origin origin, String action) {
    Frontier elsewhere = new Frontier();
    Optional<Stop> found = Optional.empty();
    Map<Position, Integer> visits = new HashMap<>();
    while (found.isEmpty() && !sources.isEmpty()) {
      logic.budget().spend(1);
      Stop stop = sources.takeFirst();
      Point point = stop.point();
      Guard own = stop.path().guard();
      if (own.and(guard).isNever()) {
        elsewhere.add(point, stop.path());
      } else if (point instanceof Point.Code code) {
        if (code.doubtful() && !guard.implies(own) && logic.prover().refutes(own, Effort.GUESS)) {
          sources.exclude(own);
        } else {
          code.step().run(stop.path(), sources);
        }
      } else if (isWanted.test(point) && logic.prover().refutes(guard.andNot(own), Effort.FULL)) {
        elsewhere.add(point, stop.path().under(own.andNot(guard)));
        found = Optional.of(new Stop(point, stop.path().under(guard)));
      } else if (!guard.implies(own) && logic.prover().refutes(own, Effort.GUESS)) {
        sources.exclude(own);
      } else if (!guard.implies(own) && logic.prover().refutes(own.and(guard), Effort.GUESS)) {
        elsewhere.add(point, stop.path());
      } else if (point instanceof Point.Head head
          && visits.merge(head.position(), 1, Integer::sum) <= MOST_VISITS) {
        elsewhere.add(point, stop.path().under(own.andNot(guard)));
        head.step().run(stop.path().under(own.and(guard)), sources);
      } else if (point instanceof Point.Call call && call.optional() && !isWanted.test(point)) {
        elsewhere.add(point, stop.path().under(own.andNot(guard)));
        Path path = stop.path().under(own.and(guard));
        sources.add(call.resume().apply(path, new Symbols(logic)), path);
      } else {
        elsewhere.add(point, stop.path());
      }
    }
    sources.addAll(elsewhere, each -> each);
    if (found.isEmpty() && !logic.prover().refutes(guard, Effort.FULL)) {
      throw new Unproved(origin, "may %s where the source does not".formatted(action));
    }
    return found;
  }

  /** How often the source may pass the head of one loop while the target passes none. */
  private static final int MOST_VISITS = 3;

  Logic logic() {
    return logic;
  }

  Obligations obligations() {
    return obligations;
  }

  boolean counts() {
    return counts;
  }

  /** By the head of each of the target's loops, what held when it was last proved. */
  Map<Position, LoopInvariant> lastInvariants() {
    return lastInvariants;
  }
}
