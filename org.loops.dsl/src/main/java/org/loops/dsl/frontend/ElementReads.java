package org.loops.dsl.frontend;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;

/**
 * Finds reads of a quantified loop's element where no element can have decided the loop. It follows
 * the variables that have no value on every path to a point, so a read that may be right is let be.
 */
final class ElementReads {
  /** The loop that left a variable without a value. */
  private record Cause(Quantified loop, boolean constantTime) {}

  /** What is unset where a condition has turned out true, and where false. */
  private record Outcomes(Map<Variable, Cause> ifTrue, Map<Variable, Cause> ifFalse) {
    Map<Variable, Cause> either() {
      return common(ifTrue, ifFalse);
    }

    Outcomes negatedIf(boolean negate) {
      return negate ? new Outcomes(/* ifTrue= */ ifFalse, /* ifFalse= */ ifTrue) : this;
    }
  }

  private final Context context;

  private ElementReads(Context context) {
    this.context = context;
  }

  static void check(List<Statement> body, List<? extends Expr> results, Context context) {
    ElementReads reads = new ElementReads(context);
    Map<Variable, Cause> unset = reads.block(body, Map.of());
    results.forEach(result -> reads.read(result, unset));
  }

  private Map<Variable, Cause> block(List<Statement> block, Map<Variable, Cause> before) {
    Map<Variable, Cause> unset = before;
    for (Statement statement : block) {
      unset = statement(statement, unset);
    }
    return unset;
  }

  private Map<Variable, Cause> statement(Statement statement, Map<Variable, Cause> before) {
    boolean constantTime = statement.site().has(KnownAnnotation.CONSTANT_TIME);
    if (statement instanceof Statement.If branch) {
      Outcomes test = condition(branch.condition(), before, constantTime);
      return common(block(branch.then(), test.ifTrue()), block(branch.otherwise(), test.ifFalse()));
    }
    if (statement instanceof Statement.While loop) {
      Map<Variable, Cause> head = block(loop.before(), surviving(loop, before));
      Outcomes test = condition(loop.condition(), head, constantTime);
      block(loop.body(), test.ifTrue());
      return test.ifFalse();
    }
    Map<Variable, Cause> unset = before;
    for (Expr input : statement.inputs()) {
      if (input instanceof Expr.Conditional choice && statement.isQuantified()) {
        unset = condition(choice.condition(), unset, constantTime).either();
      } else {
        read(input, unset);
      }
    }
    for (Place target : statement.targets()) {
      target.operands().forEach(index -> read(index, before));
    }
    Map<Variable, Cause> after = surviving(statement, unset);
    statement.blocks().forEach(nested -> block(nested, after));
    return after;
  }

  private Outcomes condition(Expr condition, Map<Variable, Cause> before, boolean constantTime) {
    if (condition instanceof Quantified loop) {
      return quantified(loop, before, constantTime);
    }
    if (!condition.contains(Quantified.class::isInstance)) {
      read(condition, before);
      return new Outcomes(before, before);
    }
    if (!(condition instanceof Expr.Binary connective)) {
      return condition(condition.operands().get(0), before, constantTime).negatedIf(true);
    }
    // `a || b` is `!(!a && !b)`.
    boolean isOr = connective.op() == BinaryOp.OR;
    Outcomes left = condition(connective.left(), before, constantTime).negatedIf(isOr);
    Outcomes right = condition(connective.right(), left.ifTrue(), constantTime).negatedIf(isOr);
    return new Outcomes(right.ifTrue(), common(left.ifFalse(), right.ifFalse())).negatedIf(isOr);
  }

  private Outcomes quantified(Quantified node, Map<Variable, Cause> before, boolean constantTime) {
    node.atLeast().ifPresent(count -> read(count, before));
    node.loop().inputs().forEach(input -> read(input, before));
    Map<Variable, Cause> decided = new HashMap<>(before);
    removeWritten(node, decided);
    condition(node.condition(), block(node.loop().body(), decided), constantTime);
    Map<Variable, Cause> undecided = new HashMap<>(decided);
    undecided.put(node.loop().element().variable(), new Cause(node, constantTime));
    return new Outcomes(constantTime ? undecided : decided, undecided)
        .negatedIf(!node.earlyAnswer());
  }

  /** Those that nothing in the statement writes. */
  private static Map<Variable, Cause> surviving(Statement statement, Map<Variable, Cause> unset) {
    if (unset.isEmpty()) {
      return unset;
    }
    Map<Variable, Cause> rest = new HashMap<>(unset);
    if (statement.blocks().isEmpty()) {
      rest.keySet().removeAll(Statement.written(List.of(statement)));
    } else {
      removeWritten(statement, rest);
    }
    return rest;
  }

  private static void removeWritten(Statement statement, Map<Variable, Cause> unset) {
    unset.keySet().removeAll(Statement.written(List.of(statement)));
    Statement.walk(
        List.of(statement),
        nested -> nested.inputs().forEach(input -> removeWritten(input, unset)));
  }

  private static void removeWritten(Expr expr, Map<Variable, Cause> unset) {
    if (expr instanceof Quantified node) {
      removeWritten(node.loop(), unset);
    }
    expr.operands().forEach(operand -> removeWritten(operand, unset));
  }

  private static Map<Variable, Cause> common(
      Map<Variable, Cause> some, Map<Variable, Cause> others) {
    Map<Variable, Cause> both = new HashMap<>(some);
    both.keySet().retainAll(others.keySet());
    return both;
  }

  private void read(Expr expr, Map<Variable, Cause> unset) {
    if (unset.isEmpty()) {
      return;
    }
    if (expr instanceof Place.Var place && unset.containsKey(place.variable())) {
      context.report(complaint(place, unset.get(place.variable())));
    }
    expr.operands().forEach(operand -> read(operand, unset));
  }

  private static Diagnostic complaint(Place.Var place, Cause cause) {
    String name = "`" + place.variable() + "`";
    Diagnostic error =
        Diagnostic.of(
            Code.ELEMENT_WITHOUT_VALUE,
            place.span(),
            name + " has no value here, because no element decided its loop");
    Span loop = cause.loop().loop().site().span();
    return cause.constantTime()
        ? error
            .label(loop, "under `#[constant_time]` this loop stops at no element")
            .cure("keep the element with a conditional move in the loop's statements")
        : error
            .label(loop, "this loop has run out of elements")
            .cure("read %s only where the loop is %s".formatted(name, cause.loop().earlyAnswer()));
  }
}
