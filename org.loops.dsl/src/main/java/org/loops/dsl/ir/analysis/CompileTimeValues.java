package org.loops.dsl.ir.analysis;

import com.google.common.graph.GraphBuilder;
import com.google.common.graph.MutableGraph;
import com.google.common.graph.Traverser;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Variable;

/**
 * The expressions that expansion is sure to make constants. It is not enough that they read only
 * {@code inline} variables, since one of those may stand for a run-time value:
 *
 * <pre>
 * inline bool small = x < 4;   r = small ? a[x] : r;   // a conditional move, which always loads
 * </pre>
 *
 * <p>A variable is taken to do so everywhere if any assignment or call may give it such a value.
 */
public final class CompileTimeValues {
  private final Set<Variable> runTime = new HashSet<>();

  /** From each {@code inline} variable to those that are computed from it. */
  private final MutableGraph<Variable> flows =
      GraphBuilder.directed().allowsSelfLoops(true).build();

  public CompileTimeValues(Program program) {
    Map<String, Function> functions = program.functionsByName();
    for (Function function : program.functions()) {
      Statement.walk(function.body(), statement -> addStatement(statement, functions));
    }
    Traverser.forGraph(flows).breadthFirst(List.copyOf(runTime)).forEach(runTime::add);
  }

  public boolean contains(Expr expr) {
    return expr.isCompileTime()
        && !expr.contains(
            part -> part instanceof Place.Named named && runTime.contains(named.variable()));
  }

  /** Whether it contains all that reads only {@code inline} variables. */
  public boolean hasEveryInlineVariable() {
    return runTime.isEmpty();
  }

  private void addStatement(Statement statement, Map<String, Function> functions) {
    if (statement instanceof Statement.Call call) {
      Function callee = functions.get(call.callee());
      for (int at = 0; at < call.inputs().size(); at++) {
        add(callee.parameters().get(at), List.of(call.inputs().get(at)));
      }
      for (int at = 0; at < call.targets().size(); at++) {
        add(call.targets().get(at), List.of(callee.results().get(at).value()));
      }
    } else {
      statement.targets().forEach(target -> add(target, statement.inputs()));
    }
  }

  private void add(Place target, List<Expr> sources) {
    if (target instanceof Place.Named named) {
      add(named.variable(), sources);
    }
  }

  private void add(Variable target, List<Expr> sources) {
    if (target.storage() == Storage.INLINE) {
      flows.addNode(target);
      sources.forEach(source -> addSource(target, source));
    }
  }

  /** Expansion reads a global where it sets an {@code inline} variable. */
  private void addSource(Variable target, Expr source) {
    if (source instanceof Place.Named named && named.hasStorage(Storage.INLINE)) {
      flows.putEdge(named.variable(), target);
    } else if (source instanceof Place && !source.hasStorage(Storage.GLOBAL)) {
      runTime.add(target);
    }
    source.operands().forEach(operand -> addSource(target, operand));
  }
}
