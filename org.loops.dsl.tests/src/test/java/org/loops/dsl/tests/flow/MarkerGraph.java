package org.loops.dsl.tests.flow;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BinaryOperator;
import org.loops.dsl.flow.Dataflow;
import org.loops.dsl.flow.FlowAnalysis;
import org.loops.dsl.flow.FlowEvent;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;

/**
 * Finds which marker, a statement {@code m = N}, can follow which. The state has the markers that
 * were passed last, so both directions must find the same edges.
 */
final class MarkerGraph implements FlowAnalysis<Set<String>> {
  private final BinaryOperator<String> edge;
  private final Set<String> edges = new HashSet<>();

  private MarkerGraph(BinaryOperator<String> edge) {
    this.edge = edge;
  }

  static Set<String> forward(List<Statement> body) {
    MarkerGraph graph = new MarkerGraph((last, next) -> last + ">" + next);
    graph.pass("$", Dataflow.forward(graph, body, new HashSet<>(Set.of("^"))));
    return graph.edges;
  }

  static Set<String> backward(List<Statement> body) {
    MarkerGraph graph = new MarkerGraph((last, next) -> next + ">" + last);
    graph.pass("^", Dataflow.backward(graph, body, new HashSet<>(Set.of("$"))));
    return graph.edges;
  }

  @Override
  public Set<String> copy(Set<String> last) {
    return new HashSet<>(last);
  }

  @Override
  public void join(Set<String> last, Set<String> other, Statement at) {
    last.addAll(other);
  }

  @Override
  public void transfer(Statement statement, Set<String> last) {
    if (statement instanceof Statement.Assign assign
        && assign.target() instanceof Place.Var target
        && target.variable().name().equals("m")) {
      pass(((Expr.Constant) assign.value()).value().toString(), last);
    }
  }

  /** A pattern that sets its items counts as a marker, and so does an element that decides. */
  @Override
  public void transfer(FlowEvent event, Set<String> last) {
    if (event instanceof FlowEvent.Match outcome && outcome.succeeds()) {
      pass("set", last);
    } else if (event instanceof FlowEvent.Answer answer
        && answer.decision() == FlowEvent.Decision.BY_ELEMENT) {
      pass(answer.loop().loop().element().variable().name(), last);
    }
  }

  private void pass(String marker, Set<String> last) {
    last.forEach(each -> edges.add(edge.apply(each, marker)));
    last.clear();
    last.add(marker);
  }
}
