package org.loops.dsl.x86.vector;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.MutableGraph;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;

/**
 * Which values of a block's segments are in vector registers at once. Code that never has too many
 * may still need a move where a loop closes. loopc's allocator adds one, but jasminc's does not.
 */
final class VectorLives {
  /** A variable from a write on. All that passes between segments in it is one life, number 0. */
  private record Life(Variable variable, int number) {}

  private final MutableGraph<Life> graph = GraphBuilder.undirected().build();
  private int lives;

  /** Adds a segment, after which those variables are in registers. */
  void add(List<Statement> code, Set<Variable> atEnd) {
    Multiset<Variable> writesBefore = HashMultiset.create();
    code.forEach(each -> Spiller.written(each).ifPresent(writesBefore::add));
    Map<Variable, Life> live = new HashMap<>();
    atEnd.forEach(each -> live.put(each, new Life(each, 0)));
    for (Statement statement : Lists.reverse(code)) {
      Spiller.written(statement)
          .ifPresent(
              target -> {
                writesBefore.remove(target);
                Life life =
                    live.containsKey(target) ? live.remove(target) : new Life(target, ++lives);
                live.values().forEach(other -> graph.putEdge(life, other));
              });
      for (Variable source : Spiller.read(statement)) {
        live.computeIfAbsent(
            source, key -> new Life(key, writesBefore.contains(key) ? ++lives : 0));
      }
    }
  }

  /** Chaitin's test, which holds whatever register each life is given. It uses up the graph. */
  boolean isColourable(int registers) {
    List<Life> easy;
    do {
      easy = graph.nodes().stream().filter(each -> graph.degree(each) < registers).toList();
      easy.forEach(graph::removeNode);
    } while (!easy.isEmpty());
    return graph.nodes().isEmpty();
  }
}
