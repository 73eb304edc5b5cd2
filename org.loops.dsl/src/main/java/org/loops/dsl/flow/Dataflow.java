package org.loops.dsl.flow;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.loops.dsl.ir.Statement;

/**
 * The fixpoint engine. It carries a state along every path, joins where paths meet, and repeats
 * each loop until the state at its head settles. It keeps a state for each loop and none for other
 * statements, so an analysis notes what it wants as it goes. An empty state stands for a point that
 * no path reaches.
 */
public final class Dataflow<S> {
  private enum Direction {
    FORWARD,
    BACKWARD
  }

  /** How a loop last settled. Without jumps, a visit from the same state would only repeat it. */
  private record Fixpoint<S>(Optional<S> head, Optional<S> end, boolean hasJumps) {}

  /** The end of a scope, with the state that the jumps bring there or take from there. */
  private record Landing<S>(Statement at, Optional<S> state) {}

  private final FlowAnalysis<S> analysis;
  private final Direction direction;
  private final Map<Statement.Label, Landing<S>> landings = new HashMap<>();
  private final IdentityHashMap<Statement, Fixpoint<S>> fixpoints = new IdentityHashMap<>();
  private long jumpsTaken;

  private Dataflow(FlowAnalysis<S> analysis, Direction direction) {
    this.analysis = analysis;
    this.direction = direction;
  }

  /** The state at the end of a function's body. It uses up the state at the start. */
  public static <S> S forward(FlowAnalysis<S> analysis, List<Statement> body, S start) {
    return new Dataflow<>(analysis, Direction.FORWARD)
        .block(body, Optional.of(start))
        .orElseThrow();
  }

  /** The state at the start of a function's body. It uses up the state at the end. */
  public static <S> S backward(FlowAnalysis<S> analysis, List<Statement> body, S end) {
    return new Dataflow<>(analysis, Direction.BACKWARD).block(body, Optional.of(end)).orElseThrow();
  }

  private Optional<S> block(List<Statement> block, Optional<S> start) {
    Optional<S> state = start;
    for (int index = 0; index < block.size(); index++) {
      Statement statement = inOrder(block, index);
      if (!ControlTrees.isStraight(statement)) {
        state = through(ControlTrees.of(statement), state);
      } else if (state.isPresent()) {
        analysis.transfer(statement, state.get());
      }
    }
    return state;
  }

  private Optional<S> through(ControlTree tree, Optional<S> state) {
    // Backwards, a path can still come in at a jump.
    if (state.isEmpty() && direction == Direction.FORWARD) {
      return state;
    }
    if (tree instanceof ControlTree.Sequence sequence) {
      Optional<S> current = state;
      for (int index = 0; index < sequence.parts().size(); index++) {
        current = through(inOrder(sequence.parts(), index), current);
      }
      return current;
    }
    if (tree instanceof ControlTree.Statements nested) {
      return block(nested.block(), state);
    }
    if (tree instanceof ControlTree.Choice choice) {
      Optional<S> other = copy(state);
      return join(through(choice.first(), state), through(choice.second(), other), choice.at());
    }
    if (tree instanceof ControlTree.Loop loop) {
      return loop(loop, state);
    }
    if (tree instanceof ControlTree.Scope scope) {
      return scope(scope, state);
    }
    if (tree instanceof ControlTree.Jump jump) {
      return jump(jump.label(), state);
    }
    if (state.isEmpty() || tree instanceof ControlTree.DeadEnd) {
      return Optional.empty();
    }
    if (tree instanceof ControlTree.Event step) {
      analysis.transfer(step.event(), state.get());
    } else {
      analysis.transfer(((ControlTree.Effect) tree).statement(), state.get());
    }
    return state;
  }

  private Optional<S> scope(ControlTree.Scope scope, Optional<S> start) {
    boolean forward = direction == Direction.FORWARD;
    landings.put(
        scope.label(), new Landing<>(scope.at(), forward ? Optional.empty() : copy(start)));
    Optional<S> end = through(scope.body(), start);
    Landing<S> landing = landings.remove(scope.label());
    return forward ? join(end, landing.state(), scope.at()) : end;
  }

  private Optional<S> jump(Statement.Label label, Optional<S> state) {
    jumpsTaken++;
    Landing<S> landing = landings.get(label);
    if (direction == Direction.BACKWARD) {
      return copy(landing.state());
    }
    landings.put(label, new Landing<>(landing.at(), join(landing.state(), state, landing.at())));
    return Optional.empty();
  }

  private Optional<S> loop(ControlTree.Loop loop, Optional<S> entry) {
    // A join may drop facts even of equal states. Dropping them now saves a pass over the body.
    Optional<S> head = join(entry, copy(entry), loop.at());
    Fixpoint<S> last = fixpoints.get(loop.at());
    if (last != null) {
      head = resume(head, last.head(), loop.at());
      if (!last.hasJumps() && head.equals(last.head())) {
        return copy(last.end());
      }
    }
    long jumpsBefore = jumpsTaken;
    Optional<S> assumed;
    Optional<S> end;
    do {
      assumed = copy(head);
      end = through(loop.head(), copy(head));
      head = join(head, through(loop.body(), copy(end)), loop.at());
    } while (!head.equals(assumed));
    fixpoints.put(loop.at(), new Fixpoint<>(head, copy(end), jumpsTaken > jumpsBefore));
    return end;
  }

  private Optional<S> resume(Optional<S> entry, Optional<S> settled, Statement loop) {
    if (entry.isPresent() && settled.isPresent()) {
      analysis.resume(entry.get(), settled.get(), loop);
    }
    return entry.isPresent() ? entry : copy(settled);
  }

  private Optional<S> join(Optional<S> state, Optional<S> other, Statement at) {
    if (state.isPresent() && other.isPresent()) {
      analysis.join(state.get(), other.get(), at);
    }
    return state.isPresent() ? state : other;
  }

  private Optional<S> copy(Optional<S> state) {
    return state.isPresent() ? Optional.of(analysis.copy(state.get())) : state;
  }

  private <T> T inOrder(List<T> list, int index) {
    return list.get(direction == Direction.FORWARD ? index : list.size() - 1 - index);
  }
}
