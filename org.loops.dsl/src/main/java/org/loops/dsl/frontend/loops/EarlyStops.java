package org.loops.dsl.frontend.loops;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.context.Context;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.analysis.CompileTimeValues;

/**
 * Decides, for all later passes, whether a condition with a quantified loop stops early. It does,
 * unless its statement or its function has {@code #[constant_time]}. In {@code if n > 0 && for any
 * x in a: (x == 0)} the {@code &&} thus becomes a {@link Expr.ShortCircuit}, and under the
 * annotation it stays a {@link Expr.Binary}.
 */
public record EarlyStops(boolean inConstantTime, Predicate<Expr> isDecidedByExpansion)
    implements Rewriter {

  /** Takes a function's body, and the place of the function's own {@code #[constant_time]}. */
  public static List<Statement> decide(
      List<Statement> body, Optional<Span> annotation, Context context) {
    if (Statement.flatten(body).stream().anyMatch(Statement::isQuantified)) {
      return new EarlyStops(annotation.isPresent(), Expr::isCompileTime).block(body);
    }
    if (annotation.isPresent()) {
      String message =
          "`constant_time` does nothing here, as no quantified loop is written in this function";
      context.report(
          Diagnostic.of(Code.ANNOTATION_IGNORED, annotation.get(), message)
              .cure("it neither checks the function nor reaches those that it calls"));
    }
    return body;
  }

  /**
   * Only the whole program shows that an {@code inline} variable stands for a run-time value. An
   * operator that was taken for lazy because of that variable becomes eager.
   */
  public static Program settle(Program program) {
    CompileTimeValues known = new CompileTimeValues(program);
    return known.hasEveryInlineVariable()
        ? program
        : program.mapFunctions(function -> function.map(new EarlyStops(false, known::contains)));
  }

  @Override
  public Expr expr(Expr expr) {
    return (expr instanceof Expr.ShortCircuit lazy && !isDecidedByExpansion.test(lazy.left())
            ? lazy.eager()
            : expr)
        .map(this);
  }

  @Override
  public void statement(Statement statement, List<Statement> out) {
    Statement mapped = statement.map(this);
    out.add(mapped.isQuantified() ? decided(mapped) : mapped);
  }

  private Statement decided(Statement statement) {
    Site site = statement.site();
    if (inConstantTime) {
      Annotations own = site.annotations().without(KnownAnnotation.CONSTANT_TIME);
      site = site.withAnnotations(own.with(KnownAnnotation.CONSTANT_TIME));
    }
    boolean stops = !site.has(KnownAnnotation.CONSTANT_TIME);
    if (statement instanceof Statement.If branch) {
      Expr condition = Quantified.withEarlyStops(branch.condition(), stops);
      return new Statement.If(condition, branch.then(), branch.otherwise(), site);
    }
    if (statement instanceof Statement.While loop) {
      Expr condition = Quantified.withEarlyStops(loop.condition(), stops);
      return new Statement.While(loop.before(), condition, loop.body(), loop.counter(), site);
    }
    Statement.Assign assign = (Statement.Assign) statement;
    Expr.Conditional answer = (Expr.Conditional) assign.value();
    Expr condition = Quantified.withEarlyStops(answer.condition(), stops);
    return new Statement.Assign(
        assign.target(),
        new Expr.Conditional(condition, answer.then(), answer.otherwise(), answer.type()),
        site);
  }
}
