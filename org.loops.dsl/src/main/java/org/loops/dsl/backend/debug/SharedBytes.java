package org.loops.dsl.backend.debug;

import com.google.common.collect.Iterables;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.MutableGraph;
import com.google.common.graph.Traverser;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/**
 * Groups the arrays of an expanded function that may lie in the same bytes, since one is assigned
 * from another. To the source they are separate values, so a write to one spoils the others.
 */
final class SharedBytes {
  private final MutableGraph<Variable> assignments =
      GraphBuilder.undirected().allowsSelfLoops(true).build();
  private final Map<Variable, Variable> groups = new HashMap<>();

  SharedBytes(Function function, Map<String, Function> functions) {
    for (Statement statement : Statement.flatten(function.body())) {
      for (int index = 0; index < statement.targets().size(); index++) {
        if (statement.targets().get(index) instanceof Place.Named target
            && target.type() instanceof Type.Array) {
          for (Expr source : sources(statement, index, functions)) {
            if (source instanceof Place.Named array && array.type() instanceof Type.Array) {
              assignments.putEdge(target.variable(), array.variable());
            }
          }
        }
      }
    }
    for (Variable array : assignments.nodes()) {
      if (!groups.containsKey(array)) {
        Traverser.forGraph(assignments)
            .breadthFirst(array)
            .forEach(each -> groups.put(each, array));
      }
    }
  }

  /** A callee gives back the parameter of the same name, and otherwise any may be meant. */
  private static List<Expr> sources(
      Statement statement, int result, Map<String, Function> functions) {
    if (statement instanceof Statement.Call call) {
      Function callee = functions.get(call.callee());
      int parameter =
          Iterables.indexOf(callee.parameters(), callee.returned().get(result)::isLifeOfSameAs);
      if (parameter >= 0) {
        return List.of(call.inputs().get(parameter));
      }
    }
    return statement.inputs();
  }

  boolean mayShare(Variable one, Variable other) {
    return groups.containsKey(one) && groups.get(one) == groups.get(other);
  }

  /** The arrays whose bytes it may change. An assignment of an array moves none. */
  static List<Variable> changedBy(Statement statement) {
    return statement.targets().stream()
        .filter(
            target ->
                target instanceof Place.Element
                    || (target instanceof Place.Named
                        && (statement instanceof Statement.Call
                            || statement.is(Operator.Kind.RANDOMBYTES))))
        .map(target -> ((Place.Named) target).variable())
        .toList();
  }
}
