package org.loops.dsl.checks.safety;

import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.loops.dsl.checks.safety.domain.AbstractState;
import org.loops.dsl.flow.Dataflow;
import org.loops.dsl.flow.FlowAnalysis;
import org.loops.dsl.flow.FlowEvent;
import org.loops.dsl.ir.BitBuild;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/**
 * Drops the variables that nothing will read from paths that are about to be joined, where each
 * would cost an unknown and its inequalities. Unlike the compiler's liveness, it counts every read:
 * a useless one can still be unsafe. A mistake here could only cause a false alarm.
 */
final class DeadValues {
  /** Only these are dropped, and not the hidden ones, such as a loop's position. */
  private final Set<Variable> declared = new HashSet<>();

  private final IdentityHashMap<Statement, Set<Variable>> before = new IdentityHashMap<>();
  private final IdentityHashMap<Statement, Set<Variable>> after = new IdentityHashMap<>();
  private final IdentityHashMap<Statement, Set<Variable>> eachIteration = new IdentityHashMap<>();

  DeadValues(Program program) {
    for (Function function : program.functions()) {
      declared.addAll(function.variables());
      Dataflow.backward(new Reads(), function.body(), new HashSet<>(function.returned()));
    }
  }

  /** For a call or a statement with blocks. */
  List<AbstractState> dropBefore(Statement statement, List<AbstractState> paths) {
    return drop(before.get(statement), paths);
  }

  List<AbstractState> dropAfter(Statement compound, List<AbstractState> paths) {
    return drop(after.get(compound), paths);
  }

  /** At the start of a loop's body. */
  List<AbstractState> dropAtIteration(Statement loop, List<AbstractState> paths) {
    return drop(eachIteration.get(loop), paths);
  }

  private List<AbstractState> drop(Set<Variable> live, List<AbstractState> paths) {
    if (live != null) {
      paths.forEach(path -> path.eraseIf(each -> !live.contains(each) && declared.contains(each)));
    }
    return paths;
  }

  private final class Reads implements FlowAnalysis<Set<Variable>> {
    @Override
    public Set<Variable> copy(Set<Variable> live) {
      return new HashSet<>(live);
    }

    @Override
    public void join(Set<Variable> live, Set<Variable> other, Statement at) {
      live.addAll(other);
    }

    @Override
    public void transfer(Statement statement, Set<Variable> live) {
      // These keep the target's old value, or at least its placement, so it stays live.
      boolean keeps =
          statement.is(Operator.Kind.UNSPILL)
              || statement.is(Operator.Kind.COPY)
              || (statement instanceof BitBuild build
                  && build.target().type() instanceof Type.Array);
      if (!keeps) {
        live.removeAll(statement.effects().overwrites());
      }
      statement.effects().forEachRead(live::add);
      if (statement instanceof Statement.Call) {
        note(before, statement, live);
      }
    }

    @Override
    public void transfer(FlowEvent event, Set<Variable> live) {
      if (event instanceof FlowEvent.Before start) {
        note(before, start.statement(), live);
      } else if (event instanceof FlowEvent.After end) {
        note(after, end.statement(), live);
      } else if (event instanceof FlowEvent.Read read) {
        read.value().forEachVariable(live::add);
      } else if (event instanceof FlowEvent.Match outcome) {
        outcome.match().effects().forEachRead(live::add);
      } else if (event instanceof FlowEvent.Iteration iteration) {
        live.removeAll(iteration.loop().effects().overwrites());
        iteration.loop().effects().forEachRead(live::add);
        note(eachIteration, iteration.loop(), live);
      } else if (event instanceof FlowEvent.Branch side
          && side.holds()
          && side.statement() instanceof Statement.While loop
          && !loop.isQuantified()) {
        note(eachIteration, loop, live);
      }
    }

    private void note(
        IdentityHashMap<Statement, Set<Variable>> places, Statement at, Set<Variable> live) {
      places.computeIfAbsent(at, absent -> new HashSet<>()).addAll(live);
    }
  }
}
