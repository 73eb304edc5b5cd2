package org.loops.dsl.lowering.vector;

import com.google.common.collect.Sets;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;

/**
 * Lets the unrolled quantified loops in a vector loop visit every element, so that they have no
 * branch. That changes nothing unless they have statements, or their condition reads on from where
 * they stop.
 */
final class InnerQuantifiers implements Rewriter {
  private final Set<Variable> bound = new HashSet<>();

  /** Whether it is the element or the index of such a loop, and so ends with another value. */
  boolean binds(Variable variable) {
    return bound.contains(variable);
  }

  @Override
  public void statement(Statement statement, List<Statement> out) {
    out.add(
        statement instanceof Statement.Assign
                && statement.isQuantified()
                && !statement.site().has(KnownAnnotation.CONSTANT_TIME)
            ? tested(statement)
            : statement.map(this));
  }

  /** The assignment of a truth value, with no early stop. */
  Statement tested(Statement statement) {
    Statement.Assign assign = (Statement.Assign) statement;
    check(((Expr.Conditional) assign.value()).condition(), assign);
    return new Statement.Assign(
        assign.target(),
        assign.value(),
        assign.site().withAnnotations(Annotations.of(KnownAnnotation.CONSTANT_TIME)));
  }

  private void check(Expr condition, Statement.Assign assign) {
    for (Quantified loop : Quantified.in(condition)) {
      Set<Variable> own = Statement.written(List.of(loop.loop()));
      if (!loop.loop().body().isEmpty() || readsFreely(assign.value(), own)) {
        throw Objections.unsupported(
            assign.site(),
            "a quantified loop that must stop early",
            "test a list of elements, with no statements, and use only the answer");
      }
      bound.addAll(own);
      check(loop.condition(), assign);
    }
  }

  /** Whether one of the variables is read outside a quantified loop that sets it. */
  private static boolean readsFreely(Expr expr, Set<Variable> variables) {
    Set<Variable> free =
        expr instanceof Quantified loop
            ? Sets.difference(variables, Statement.written(List.of(loop.loop())))
            : variables;
    return (expr instanceof Place.Var whole && free.contains(whole.variable()))
        || expr.operands().stream().anyMatch(each -> readsFreely(each, free));
  }
}
