package org.loops.dsl.ir;

import java.util.Map;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;

/** Forgets where an expression stands, so that two spellings of it become equal. */
public final class Shapes {
  private static final Span NOWHERE = new Span(new SourceFile("", ""), 0, 0);

  private Shapes() {}

  public static Expr of(Expr expr) {
    if (expr instanceof Place.Var whole) {
      return whole.variable().at(NOWHERE);
    }
    if (expr instanceof Place.Element cell) {
      return new Place.Element(
          cell.variable(), of(cell.index()), cell.cell(), cell.scaled(), false, NOWHERE);
    }
    if (expr instanceof Place.Slice slice) {
      return new Place.Slice(
          slice.variable(), of(slice.index()), slice.type(), slice.scaled(), NOWHERE);
    }
    return expr instanceof Place.Memory memory
        ? new Place.Memory(of(memory.address()), memory.type(), false, NOWHERE)
        : expr.mapOperands(Shapes::of);
  }

  /** The expression with each place replaced whose shape is among the keys. */
  public static Expr replace(Expr expr, Map<Expr, ? extends Expr> byShape) {
    Expr replacement = expr instanceof Place ? byShape.get(of(expr)) : null;
    return replacement != null ? replacement : expr.mapOperands(each -> replace(each, byShape));
  }
}
