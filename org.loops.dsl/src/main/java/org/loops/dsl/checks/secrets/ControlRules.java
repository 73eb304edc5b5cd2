package org.loops.dsl.checks.secrets;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.loops.dsl.checks.msf.BranchPoints;
import org.loops.dsl.checks.secrets.levels.Level;
import org.loops.dsl.checks.secrets.levels.LevelState;
import org.loops.dsl.checks.secrets.levels.SecurityType;
import org.loops.dsl.flow.FlowEvent;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.IterationSpace;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/**
 * The rules for branches and loops. Each says what the lowered code of the construct reveals. So
 * {@code for x in a[k:n]} needs {@code k} and {@code n} to be public, but not the cells of {@code
 * a}.
 */
record ControlRules(FunctionScope scope, LevelState state) {
  void apply(FlowEvent event) {
    if (event instanceof FlowEvent.Before start && start.statement().isQuantified()) {
      state.set(scope.hidden.answerOf(start.statement()), SecurityType.PUBLIC);
    } else if (event instanceof FlowEvent.Read read) {
      read(read.statement(), read.value());
    } else if (event instanceof FlowEvent.Branch side) {
      // jasmin-ct asks an `#[inline] if` for a public condition only without `--sct`.
      if (BranchPoints.isNeverTaken(side)) {
        state.cutOff();
      } else if (!scope.policy.speculative() || !BranchPoints.isDecided(side)) {
        in(side.statement()).reveal(side.condition(), kindOf(side));
      }
    } else if (event instanceof FlowEvent.LoopStart start) {
      start(start.loop());
    } else if (event instanceof FlowEvent.Iteration iteration) {
      iterate(iteration.loop());
    } else if (event instanceof FlowEvent.LoopEnd end) {
      test(end.loop());
    } else if (event instanceof FlowEvent.After end && end.statement() instanceof ForLoop loop) {
      leave(loop);
    } else if (event instanceof FlowEvent.Match outcome) {
      PatternRules.match(outcome.match(), outcome.succeeds(), in(outcome.match()));
    }
  }

  private LevelEvaluator in(Statement statement) {
    return new LevelEvaluator(scope, statement, state);
  }

  private static Leak.Kind kindOf(FlowEvent.Branch side) {
    Statement statement = side.statement();
    if (anyLoop(
        statement.quantifiedLoops(),
        loop -> loop.stopsEarly() && loop.condition().contains(part -> part == side.condition()))) {
      return earlyStopOf(statement);
    }
    if (statement instanceof Statement.While) {
      return Leak.Kind.LOOP;
    }
    return statement.isQuantified() || Statement.exits(List.of(statement)).isEmpty()
        ? Leak.Kind.BRANCH
        : Leak.Kind.EXIT;
  }

  /** Only an assignment is cured by {@code #[constant_time]}: an {@code if} still branches. */
  private static Leak.Kind earlyStopOf(Statement statement) {
    return statement instanceof Statement.Assign ? Leak.Kind.EARLY_STOP : Leak.Kind.TESTED_SEARCH;
  }

  private static boolean anyLoop(List<Quantified> loops, Predicate<Quantified> test) {
    return loops.stream()
        .anyMatch(loop -> test.test(loop) || anyLoop(Quantified.in(loop.condition()), test));
  }

  /** Takes the conditions and counts of quantified loops. Other rules take all other values. */
  private void read(Statement statement, Expr value) {
    boolean isCount =
        anyLoop(statement.quantifiedLoops(), loop -> loop.atLeast().orElse(null) == value);
    if (Quantified.stopsEarly(statement)) {
      if (isCount) {
        in(statement).reveal(value, earlyStopOf(statement));
      }
    } else if (statement.isQuantified() && (isCount || value.type() instanceof Type.Bool)) {
      Variable answer = scope.hidden.answerOf(statement);
      state.set(answer, state.get(answer).join(in(statement).typeOf(value)));
    }
  }

  private void start(ForLoop loop) {
    LevelEvaluator values = in(loop);
    IterationSpace space = loop.space();
    Level position = Level.PUBLIC;
    for (Expr end : endsOf(loop)) {
      position = position.join(values.reveal(end, Leak.Kind.LOOP));
    }
    space.index().ifPresent(index -> values.write(index, SecurityType.PUBLIC));
    // Jasmin's own `for` leaves its counter alone until an iteration begins.
    if (space.sequence().isEmpty() && loop instanceof Statement.Extension) {
      values.write(space.element(), SecurityType.of(position));
    }
    for (Expr array : arraysOf(loop)) {
      position = position.join(values.typeOf(array).address());
    }
    state.set(scope.hidden.positionOf(loop), SecurityType.of(position.sequential()));
  }

  /** What decides how often the loop runs. */
  private static List<Expr> endsOf(ForLoop loop) {
    return loop.space().sequence().map(elements -> List.of(elements.count())).orElse(loop.inputs());
  }

  private static List<Place.Named> arraysOf(ForLoop loop) {
    return loop.inputs().stream()
        .filter(each -> each.type() instanceof Type.Array)
        .map(Place.Named.class::cast)
        .toList();
  }

  private void iterate(ForLoop loop) {
    test(loop);
    LevelEvaluator values = in(loop);
    IterationSpace space = loop.space();
    if (space.sequence().isPresent()) {
      Level level = Level.PUBLIC;
      for (Place.Named array : arraysOf(loop)) { // The hazards are noted at these places.
        level = level.join(values.cellOf(array, values.typeOf(array), false));
      }
      level = level.join(values.levelOf(space.elementAt(scope.hidden.anyPosition())));
      values.write(space.element(), SecurityType.of(level));
    } else if (loop.isUnrolled()) {
      values.write(space.element(), SecurityType.PUBLIC);
    }
  }

  /** Between two iterations, a run-time loop reloads its position and compares it with its end. */
  private void test(ForLoop loop) {
    if (loop.isUnrolled()) {
      return;
    }
    LevelEvaluator values = in(loop);
    IterationSpace space = loop.space();
    values.reveal(
        space.positionVariable().orElse(space.element()),
        reload(loop),
        loop.spill().isPresent() ? Leak.Kind.SPILLED_COUNTER : Leak.Kind.LOOP);
    space.positionVariable().ifPresent(place -> values.reveal(place, Leak.Kind.LOOP));
    for (Expr end : endsOf(loop)) {
      boolean isStart = space.stepsPast() && end == space.from().value();
      if (end instanceof Place bound && !isStart) {
        values.reveal(bound, Leak.Kind.LOOP);
      }
    }
  }

  /** A {@code break} also gets the counter back from its slot. */
  private void leave(ForLoop loop) {
    Optional<Variable> counter = loop.space().positionVariable().map(Place.Var::variable);
    if (!loop.isUnrolled() && loop.spill().isPresent() && counter.isPresent()) {
      state.set(counter.get(), state.get(counter.get()).join(SecurityType.of(reload(loop))));
    }
  }

  /** Under {@code #[update_msf]}, a position that comes back from its slot is protected. */
  private Level reload(ForLoop loop) {
    Level position = state.get(scope.hidden.positionOf(loop)).content();
    boolean isProtected = scope.branches.ofLoop(loop).flatMap(BranchPoints::msfOf).isPresent();
    return isProtected ? position.sequential() : position;
  }
}
