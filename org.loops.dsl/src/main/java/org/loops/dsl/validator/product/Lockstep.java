package org.loops.dsl.validator.product;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.loops.dsl.ir.analysis.Checkpoint.Trait;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.execution.Branches;
import org.loops.dsl.validator.execution.Choices;
import org.loops.dsl.validator.execution.Course;
import org.loops.dsl.validator.execution.Frontier;
import org.loops.dsl.validator.execution.Frontier.Stop;
import org.loops.dsl.validator.execution.HeldValue;
import org.loops.dsl.validator.execution.Obligations;
import org.loops.dsl.validator.execution.Origin;
import org.loops.dsl.validator.execution.Path;
import org.loops.dsl.validator.execution.PathPair;
import org.loops.dsl.validator.execution.Point;
import org.loops.dsl.validator.execution.Position;
import org.loops.dsl.validator.execution.Side;
import org.loops.dsl.validator.execution.Symbols;
import org.loops.dsl.validator.execution.Unproved;
import org.loops.dsl.validator.logic.Guard;
import org.loops.dsl.validator.logic.Logic;
import org.loops.dsl.validator.logic.Prover.Effort;

/**
 * Runs a target and a source on the same symbols. The target leads. Wherever it comes to a loop, a
 * call or its end, the source must be able to come to the like under the same guard. The proof thus
 * covers every execution in which the source is safe and ends. Trusted.
 */
public final class Lockstep {
  /** How a target is related to its source. */
  public enum Kind {
    /** A tree with the source's variables, which may count iterations in other ways. */
    REWRITTEN,
    /** A tree with the source's branches and loops. */
    MIRRORED,
    /** The same as instructions. No later proof starts from it, so it may read junk. */
    MACHINE
  }

  /** One side of a proof. */
  public interface Program {
    /** Puts the inputs into the locations of a new path, and gives the point where it starts. */
    Point enter(Path path, Symbols inputs);
  }

  private final Logic logic;
  private final Obligations obligations;
  private final Side source;
  private final Side target;
  private final Kind kind;
  private final Rehearsal rehearsal = new Rehearsal();
  private final Map<Position, CouplingInvariant> lastInvariants = new HashMap<>();

  private final Map<Position, Interleaving> interleavings = new HashMap<>();
  private int sections;

  public Lockstep(Logic logic, Kind kind) {
    this(logic, kind, /* allowsMisalignment= */ true);
  }

  public Lockstep(Logic logic, Kind kind, boolean allowsMisalignment) {
    this.logic = logic;
    this.kind = kind;
    this.obligations = new Obligations(logic, allowsMisalignment);
    Optional<Side.Mirror> mirror =
        counts()
            ? Optional.empty()
            : Optional.of(new Side.Mirror(new Branches(logic), new Choices(logic)));
    this.source = new Side(logic, obligations, mirror, true, true);
    this.target = new Side(logic, obligations, mirror, false, kind != Kind.MACHINE);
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
      loop(head, path, targets, sources);
    } else if (stop.point() instanceof Point.Checkpoint hint) {
      checkpoint(hint, path, targets, sources);
    } else if (stop.point() instanceof Point.Cut cut) {
      cut(cut, path, targets, sources);
    } else if (stop.point() instanceof Point.Call call) {
      call(call, path, targets, sources);
    } else {
      Point.End end = (Point.End) stop.point();
      Map<Object, HeldValue> results = end.results().apply(path);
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

  private void loop(Point.Head head, Path path, Frontier targets, Frontier sources) {
    Predicate<Point> isSame =
        each ->
            each instanceof Point.Head other
                && !Collections.disjoint(head.names(), other.names())
                && head.checkpoint().isPresent() == other.course().isPresent();
    follow(sources, path.guard(), isSame, head.origin(), "enter this loop")
        .ifPresentOrElse(
            partner -> new LoopProof(this, partner, new Stop(head, path)).run(targets, sources),
            () -> targets.exclude(path.guard()));
  }

  private void checkpoint(Point.Checkpoint hint, Path path, Frontier targets, Frontier sources) {
    boolean enters = hint.traits().contains(Trait.ENTERS);
    Predicate<Point> isSame =
        each ->
            enters
                ? Course.Entrance.at(each, hint.loop()).isPresent()
                : each instanceof Point.Head head
                    && head.names().contains(hint.loop())
                    && head.course().isPresent();
    follow(sources, path.guard(), isSame, hint.origin(), "run this loop")
        .map(
            stop ->
                Course.Entrance.at(stop.point(), hint.loop())
                    .map(
                        entrance ->
                            new Stop(
                                entrance.steps().get(), CatchUp.enter(hint, stop.path(), path)))
                    .orElseGet(() -> CatchUp.run(this, hint, stop, path)))
        .ifPresentOrElse(
            partner -> {
              sources.add(partner.point(), partner.path());
              targets.add(hint.next(), path);
            },
            () -> targets.exclude(path.guard()));
  }

  private void cut(Point.Cut cut, Path path, Frontier targets, Frontier sources) {
    Predicate<Point> isSame =
        each -> each instanceof Point.Cut other && other.name().equals(cut.name());
    Optional<Stop> partner = follow(sources, path.guard(), isSame, cut.origin(), "get here");
    if (partner.isEmpty()) {
      targets.exclude(path.guard());
      return;
    }
    Point.Cut other = (Point.Cut) partner.get().point();
    new CutProof(this, new PathPair(partner.get().path(), path)).run(other);
    sources.add(other.next(), partner.get().path());
    targets.add(cut.next(), path);
  }

  /** If one of the terms chooses between paths that have met, the guard's part on each. */
  Optional<List<Guard>> cases(Guard where, List<Term> terms) {
    return terms.stream()
        .flatMap(term -> source.join(term).or(() -> target.join(term)).stream())
        .map(first -> List.of(where.and(first), where.andNot(first)))
        .filter(guards -> guards.stream().noneMatch(Guard::isNever))
        .findFirst();
  }

  /** Where blocks have branches, comparing data is dearer than seeing that a case is impossible. */
  boolean isVoid(Guard path) {
    return logic.hasKeptChoices() && logic.prover().provesOfCounters(path, Term.FALSE);
  }

  private void call(Point.Call call, Path path, Frontier targets, Frontier sources) {
    Map<Object, HeldValue> arguments = call.arguments().apply(path);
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
      Map<Object, HeldValue> wanted,
      Map<Object, HeldValue> given,
      Guard guard,
      Origin origin,
      String verb) {
    given.forEach(
        (key, value) -> {
          HeldValue expected = wanted.get(key);
          if (expected == null || !isSame(guard, expected, value, Effort.FULL)) {
            throw new Unproved(
                origin,
                "may %s another value in %s".formatted(verb, key),
                Optional.ofNullable(expected)
                    .map(each -> new Unproved.Difference(logic, guard, each.term(), value.term())));
          }
        });
  }

  /** Whether the second value is the first, wherever that is defined. */
  boolean isSame(Guard guard, HeldValue first, HeldValue second, Effort effort) {
    Guard where = guard.and(first.defined());
    return where.isNever()
        || (first.term().bits() == second.term().bits()
            && logic
                .prover()
                .provesSame(where, first.term(), second.term(), first.bytes(), effort));
  }

  private Optional<Stop> follow(
      Frontier sources, Guard guard, Predicate<Point> isWanted, Origin origin, String action) {
    return new Follower(this, sources, guard, isWanted).follow(origin, action);
  }

  /** By the head of each of their inner loops. */
  Map<Position, Interleaving> interleavings() {
    return interleavings;
  }

  /** A number that it has not given before. */
  int nextSection() {
    return sections++;
  }

  Rehearsal rehearsal() {
    return rehearsal;
  }

  Logic logic() {
    return logic;
  }

  Obligations obligations() {
    return obligations;
  }

  boolean counts() {
    return kind == Kind.REWRITTEN;
  }

  /** By the head of each of the target's loops, what held when it was last proved. */
  Map<Position, CouplingInvariant> lastInvariants() {
    return lastInvariants;
  }
}
