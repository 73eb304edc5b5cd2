package org.loops.dsl.frontend;

import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Type;

/** A typed expression with its place in the source. */
record Typed(Expr expr, Span span) implements OperandTree {
  Type type() {
    return expr.type();
  }

  static Typed of(Place place) {
    return new Typed(place, place.span());
  }

  /** How a message refers to it. */
  String subject() {
    return Wording.quoted(span, "this value");
  }
}
