package org.loops.dsl.frontend.expressions;

import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.context.Wording;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Type;

/** A typed expression with its place in the source. */
public record Typed(Expr expr, Span span) implements OperandTree {
  public Type type() {
    return expr.type();
  }

  public static Typed of(Place place) {
    return new Typed(place, place.span());
  }

  /** How a message refers to it. */
  public String subject() {
    return Wording.quoted(span, "this value");
  }
}
