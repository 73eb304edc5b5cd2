package org.loops.dsl.lowering.vector.legality;

import com.google.common.collect.Sets;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.lowering.vector.graph.Graph;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.graph.Node.Op;
import org.loops.dsl.lowering.vector.graph.ScalarCode;

/**
 * The values of the variables that an iteration has set so far. Where a segment ends, a value that
 * is cheap to compute again stays a node, as an address must. Any other goes into the lanes of a
 * private variable.
 */
final class PrivateVariables {

  private final Graph graph;
  private final Uniformity uniformity;
  private final Map<Variable, Node> values = new LinkedHashMap<>();
  private final Set<Variable> inLanes = new LinkedHashSet<>();

  PrivateVariables(Graph graph, Uniformity uniformity) {
    this.graph = graph;
    this.uniformity = uniformity;
  }

  /** Those that are nodes, which the caller may change. */
  Map<Variable, Node> values() {
    return values;
  }

  Optional<Node> get(Variable variable) {
    if (values.containsKey(variable) || !inLanes.contains(variable)) {
      return Optional.ofNullable(values.get(variable));
    }
    return Optional.of(
        graph.node(
            Op.PRIVATE, ((Type.Word) variable.type()).bits(), new Node.PrivateWord(variable)));
  }

  /** Those of these variables that are in lanes now. */
  Set<Variable> inLanes(Set<Variable> live) {
    return new LinkedHashSet<>(Sets.difference(Sets.intersection(inLanes, live), values.keySet()));
  }

  /** Gives what must go into lanes, before control that may set the {@code changing} variables. */
  Map<Variable, Node> leave(Set<Variable> live, Set<Variable> changing) {
    Map<Variable, Node> results = new LinkedHashMap<>();
    for (Variable variable : List.copyOf(values.keySet())) {
      if (changing.contains(variable) || !lasts(variable, values.get(variable), changing)) {
        Node value = values.remove(variable);
        if (live.contains(variable)) {
          results.put(variable, value);
        }
      }
    }
    inLanes.addAll(results.keySet());
    return results;
  }

  /** Whether later segments can compute the node, and get the same. */
  boolean lasts(Variable variable, Node value, Set<Variable> changing) {
    return ScalarCode.canCompute(value)
        && value.carried.isEmpty()
        && !value.reads(changing)
        && (!value.readsMemory || uniformity.isUniform(variable));
  }
}
