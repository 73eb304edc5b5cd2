package org.loops.dsl.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.diagnostics.Span;

/**
 * A hint from vector code to the validator: how far the plain loop would be here. It stands in the
 * tree as an {@code if false}, so it does nothing, and it is dropped before the next step.
 *
 * @param loop the head of the plain loop
 * @param from a position of that loop
 * @param iterations how many of them the vector code has done from there
 * @param sure so many remain from there, at least
 * @param readsAhead whether the next blocks may read what those iterations might not get to
 * @param view statements that would bring the {@code carried} variables up to date
 */
public record Checkpoint(
    Span loop,
    Expr from,
    Expr iterations,
    int sure,
    boolean readsAhead,
    List<Statement> view,
    List<Variable> carried) {
  private static final Expr NEVER = new Expr.Truth(false);
  private static final int FIXED_INPUTS = 4;

  public Checkpoint withView(List<Statement> other) {
    return new Checkpoint(loop, from, iterations, sure, readsAhead, other, carried);
  }

  public Statement toStatement() {
    Site site = Site.at(loop, Annotations.of(KnownAnnotation.VECTOR));
    List<Expr> inputs =
        new ArrayList<>(List.of(from, iterations, Expr.integer(sure), new Expr.Truth(readsAhead)));
    carried.forEach(variable -> inputs.add(variable.at(loop)));
    Operator mention = new Operator.Primitive(Operator.Kind.DECLASSIFY, Long.SIZE);
    List<Statement> block = new ArrayList<>();
    block.add(new Statement.Operation(List.of(), mention, inputs, site));
    block.addAll(view);
    return new Statement.If(NEVER, block, List.of(), site);
  }

  public static Optional<Checkpoint> of(Statement statement) {
    if (!(statement instanceof Statement.If hint
        && hint.condition().equals(NEVER)
        && hint.otherwise().isEmpty()
        && !hint.then().isEmpty()
        && hint.then().get(0).is(Operator.Kind.DECLASSIFY)
        && hint.then().get(0).site().has(KnownAnnotation.VECTOR)
        && hint.site().has(KnownAnnotation.VECTOR))) {
      return Optional.empty();
    }
    List<Expr> inputs = hint.then().get(0).inputs();
    return Optional.of(
        new Checkpoint(
            hint.site().span(),
            inputs.get(0),
            inputs.get(1),
            ((Expr.Constant) inputs.get(2)).value().intValueExact(),
            ((Expr.Truth) inputs.get(3)).value(),
            hint.then().subList(1, hint.then().size()),
            inputs.stream()
                .skip(FIXED_INPUTS)
                .map(each -> ((Place.Var) each).variable())
                .toList()));
  }

  /** The function without its checkpoints. */
  public static Function dropAll(Function function) {
    return function.map(
        new Rewriter() {
          @Override
          public void statement(Statement statement, List<Statement> out) {
            if (of(statement).isEmpty()) {
              out.add(statement.map(this));
            }
          }
        });
  }
}
