package org.loops.dsl.frontend.loops;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.flow.Dataflow;
import org.loops.dsl.flow.FlowAnalysis;
import org.loops.dsl.flow.FlowEvent;
import org.loops.dsl.flow.FlowEvent.Answer;
import org.loops.dsl.ir.BitMatch;
import org.loops.dsl.ir.Effects;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForEach;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;

/**
 * Finds reads of a quantified loop's element or index where no element can have decided the loop.
 *
 * <pre>
 * if for any x in a: (x == 0) { y = x; } else { y = x; }   // the second read is an error
 * </pre>
 *
 * <p>The state has the variables that have no value on every path to a point, so a read that may be
 * right is accepted. So is any read of what an enclosing loop or match writes somewhere. One pass
 * over a loop therefore reaches its fixpoint, and a read can be reported as soon as it is seen.
 */
public record ElementReads(Consumer<Diagnostic> report)
    implements FlowAnalysis<Map<Variable, Answer>> {

  public static void check(
      List<Statement> body, List<? extends Expr> results, Consumer<Diagnostic> report) {
    ElementReads reads = new ElementReads(report);
    Map<Variable, Answer> unset = Dataflow.forward(reads, body, new HashMap<>());
    results.forEach(result -> reads.read(result, unset));
  }

  @Override
  public Map<Variable, Answer> copy(Map<Variable, Answer> unset) {
    return new HashMap<>(unset);
  }

  @Override
  public void join(Map<Variable, Answer> unset, Map<Variable, Answer> other, Statement at) {
    unset.keySet().retainAll(other.keySet());
  }

  @Override
  public void transfer(Statement statement, Map<Variable, Answer> unset) {
    if (unset.isEmpty()) {
      return;
    }
    if (!statement.isQuantified()) {
      statement.inputs().forEach(input -> read(input, unset));
      readIndices(statement, unset);
    }
    unset.keySet().removeAll(statement.effects().writes());
  }

  @Override
  public void transfer(FlowEvent event, Map<Variable, Answer> unset) {
    if (event instanceof FlowEvent.Read read) {
      read(read.value(), unset);
    } else if (event instanceof FlowEvent.Before start) {
      readIndices(start.statement(), unset);
      if (start.statement() instanceof Statement.While loop) {
        removeWritten(loop, unset);
      }
    } else if (event instanceof FlowEvent.LoopStart start) {
      removeWritten(start.loop(), unset);
      start.quantified().ifPresent(loop -> removeWritten(loop, unset));
    } else if (event instanceof FlowEvent.Match outcome) {
      removeWritten(outcome.match(), unset);
    } else if (event instanceof FlowEvent.After end && end.statement() instanceof BitMatch match) {
      removeWritten(match, unset);
    } else if (event instanceof Answer answer) {
      removeWritten(answer.loop(), unset);
      if (answer.decision() != FlowEvent.Decision.BY_ELEMENT) {
        ForEach loop = answer.loop().loop();
        unset.put(loop.element().variable(), answer);
        loop.index().ifPresent(index -> unset.put(index.variable(), answer));
      }
    }
  }

  private void readIndices(Statement statement, Map<Variable, Answer> unset) {
    for (Place target : statement.targets()) {
      target.operands().forEach(index -> read(index, unset));
    }
  }

  private static void removeWritten(Statement statement, Map<Variable, Answer> unset) {
    if (!unset.isEmpty()) {
      unset.keySet().removeAll(Effects.within(statement).writes());
    }
  }

  private static void removeWritten(Quantified loop, Map<Variable, Answer> unset) {
    removeWritten(loop.loop(), unset);
    Quantified.in(loop.condition()).forEach(inner -> removeWritten(inner, unset));
  }

  private void read(Expr expr, Map<Variable, Answer> unset) {
    if (unset.isEmpty()) {
      return;
    }
    if (expr instanceof Place.Var place && unset.containsKey(place.variable())) {
      report.accept(complaint(place, unset.get(place.variable())));
    }
    expr.operands().forEach(operand -> read(operand, unset));
  }

  private static Diagnostic complaint(Place.Var place, Answer cause) {
    String name = "`" + place.variable() + "`";
    String message = name + " has no value here, because no element decided its loop";
    Diagnostic error = Diagnostic.of(Code.ELEMENT_WITHOUT_VALUE, place.span(), message);
    Span loop = cause.loop().loop().site().span();
    return cause.decision() == FlowEvent.Decision.IN_CONSTANT_TIME
        ? error
            .label(loop, "under `#[constant_time]` this loop stops at no element")
            .cure("keep the element with a conditional move in the loop's statements")
        : error
            .label(loop, "this loop has run out of elements")
            .cure("read %s only where the loop is %s".formatted(name, cause.loop().earlyAnswer()));
  }
}
