package org.loops.dsl.checks.secrets;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.loops.dsl.checks.msf.BranchPoints;
import org.loops.dsl.flow.FlowEvent;
import org.loops.dsl.ir.CountedLoop;
import org.loops.dsl.ir.Domain;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForEach;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Spill;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/** The rules for branches and loops. Each says what the lowered code of the construct reveals. */
final class ExtensionRules {
  private final FunctionScope scope;
  private final LevelState state;

  ExtensionRules(FunctionScope scope, LevelState state) {
    this.scope = scope;
    this.state = state;
  }

  void apply(FlowEvent event) {
    if (event instanceof FlowEvent.Before start && start.statement().isQuantified()) {
      state.set(scope.hidden().answerOf(start.statement()), SecurityType.PUBLIC);
    } else if (event instanceof FlowEvent.Read read) {
      read(read.statement(), read.value());
    } else if (event instanceof FlowEvent.Branch side) {
      // jasmin-ct asks an `#[inline] if` for a public condition only without `--sct`.
      if (BranchPoints.isNeverTaken(side)) {
        state.cutOff();
      } else if (!scope.policy().speculative() || !BranchPoints.isDecided(side)) {
        in(side.statement()).reveal(side.condition(), kindOf(side));
      }
    } else if (event instanceof FlowEvent.LoopStart start) {
      start(start.loop());
    } else if (event instanceof FlowEvent.Iteration turn) {
      iterate(turn.loop());
    } else if (event instanceof FlowEvent.LoopEnd end) {
      test(end.loop());
    } else if (event instanceof FlowEvent.After end) {
      leave(end.statement());
    } else if (event instanceof FlowEvent.Match outcome) {
      PatternRules.match(outcome.match(), outcome.succeeds(), in(outcome.match()));
    }
  }

  private LevelEvaluator in(Statement statement) {
    return new LevelEvaluator(scope, statement, state);
  }

  private static Leak.Kind kindOf(FlowEvent.Branch side) {
    Statement statement = side.statement();
    if (!statement.site().has(KnownAnnotation.CONSTANT_TIME)
        && anyLoop(
            statement.quantifiedLoops(),
            loop -> loop.condition().contains(part -> part == side.condition()))) {
      return earlyStopOf(statement);
    }
    if (statement instanceof Statement.While) {
      return Leak.Kind.LOOP;
    }
    return statement.isQuantified() || Statement.exits(List.of(statement)).isEmpty()
        ? Leak.Kind.BRANCH
        : Leak.Kind.EXIT;
  }

  /** Under {@code #[constant_time]}, an {@code if} would still branch on the answer. */
  private static Leak.Kind earlyStopOf(Statement statement) {
    return statement instanceof Statement.Assign ? Leak.Kind.EARLY_STOP : Leak.Kind.TESTED_SEARCH;
  }

  private static boolean anyLoop(List<Quantified> loops, Predicate<Quantified> test) {
    return loops.stream()
        .anyMatch(loop -> test.test(loop) || anyLoop(Quantified.in(loop.condition()), test));
  }

  /** Only the conditions and counts of quantified loops are read nowhere else. */
  private void read(Statement statement, Expr value) {
    boolean isCount =
        anyLoop(statement.quantifiedLoops(), loop -> loop.atLeast().orElse(null) == value);
    if (!statement.site().has(KnownAnnotation.CONSTANT_TIME)) {
      if (isCount) {
        in(statement).reveal(value, earlyStopOf(statement));
      }
    } else if (statement.isQuantified() && (isCount || value.type() instanceof Type.Bool)) {
      Variable answer = scope.hidden().answerOf(statement);
      state.set(answer, state.get(answer).join(in(statement).typeOf(value)));
    }
  }

  private void start(Statement loop) {
    LevelEvaluator values = in(loop);
    Level position = Level.PUBLIC;
    for (Expr end : endsOf(loop)) {
      position = position.join(values.reveal(end, Leak.Kind.LOOP));
    }
    if (loop instanceof CountedLoop counted) {
      values.write(counted.counter(), SecurityType.of(position));
    } else if (loop instanceof ForEach each) {
      each.index().ifPresent(index -> values.write(index, SecurityType.PUBLIC));
      if (each.domain() instanceof Domain.Range) {
        values.write(each.element(), SecurityType.of(position));
      } else if (each.domain() instanceof Domain.Cells cells) {
        position = position.join(values.typeOf(cells.array()).address());
      }
    }
    if (!(loop instanceof Statement.For)) {
      state.set(scope.hidden().positionOf(loop), SecurityType.of(position.sequential()));
    }
  }

  /** What decides how often the loop runs. */
  private static List<Expr> endsOf(Statement loop) {
    if (!(loop instanceof ForEach each) || each.domain() instanceof Domain.Range) {
      return loop.inputs();
    }
    return each.domain() instanceof Domain.Words words ? List.of(words.count()) : List.of();
  }

  /** The variable that a for-each loop counts in, if it is one of the programmer's. */
  static Optional<Place.Var> namedPosition(ForEach loop) {
    return loop.domain() instanceof Domain.Range ? Optional.of(loop.element()) : loop.index();
  }

  private void iterate(Statement loop) {
    test(loop);
    LevelEvaluator values = in(loop);
    if (loop instanceof Statement.For plain) {
      values.write(plain.counter(), SecurityType.PUBLIC);
    } else if (loop instanceof CountedLoop counted && counted.isUnrolled()) {
      values.write(counted.counter(), SecurityType.PUBLIC);
    } else if (loop instanceof ForEach each && each.domain() instanceof Domain.Cells cells) {
      Place.Named array = (Place.Named) cells.array();
      values.write(
          each.element(), SecurityType.of(values.cellOf(array, values.typeOf(array), false)));
    } else if (loop instanceof ForEach each && each.domain() instanceof Domain.Words words) {
      values.write(each.element(), SecurityType.of(elementOf(words, values)));
    } else if (loop instanceof ForEach each && each.domain() instanceof Domain.Listed list) {
      values.write(each.element(), SecurityType.of(values.levelOf(list.operands())));
    }
  }

  private static Level elementOf(Domain.Words words, LevelEvaluator values) {
    return words.first() instanceof Place.Element cell
        ? values.anyCellFrom(cell)
        : values.levelOf(words.first());
  }

  /** Between two turns, a run-time loop gets its position back and compares it with its end. */
  private void test(Statement loop) {
    if (!loop.isRunTimeFor()) {
      return;
    }
    LevelEvaluator values = in(loop);
    Optional<Place.Var> counter = counterOf(loop);
    Level position = reload(loop);
    values.reveal(
        counter.orElseGet(() -> ((ForEach) loop).element()),
        position,
        spillOf(loop).isPresent() ? Leak.Kind.SPILLED_COUNTER : Leak.Kind.LOOP);
    counter.ifPresent(place -> values.reveal(place, Leak.Kind.LOOP));
    for (Expr end : endsOf(loop)) {
      boolean isStart = loop instanceof CountedLoop counted && end == counted.start();
      if (end instanceof Place bound && !isStart) {
        values.reveal(bound, Leak.Kind.LOOP);
      }
    }
  }

  /** A {@code break} also gets the counter back from its slot. */
  private void leave(Statement statement) {
    if (statement.isRunTimeFor() && spillOf(statement).isPresent()) {
      Level position = reload(statement);
      counterOf(statement)
          .ifPresent(
              place ->
                  state.set(
                      place.variable(),
                      state.get(place.variable()).join(SecurityType.of(position))));
    }
  }

  /** Under {@code #[update_msf]}, a position that comes back from its slot is protected. */
  private Level reload(Statement loop) {
    Level position = state.get(scope.hidden().positionOf(loop)).content();
    boolean isProtected = scope.branches().ofLoop(loop).flatMap(BranchPoints::msfOf).isPresent();
    return isProtected ? position.sequential() : position;
  }

  private static Optional<Place.Var> counterOf(Statement loop) {
    return loop instanceof CountedLoop counted
        ? Optional.of(counted.counter())
        : namedPosition((ForEach) loop);
  }

  private static Optional<Spill> spillOf(Statement loop) {
    return loop instanceof CountedLoop counted ? counted.spill() : ((ForEach) loop).spill();
  }
}
