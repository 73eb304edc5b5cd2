package org.loops.dsl.ir;

import java.util.Map;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;

/** Forgets where an expression stands, so that two spellings of it become equal. */
public final class Shapes {
  private static final Span NOWHERE = new Span(new SourceFile("", ""), 0, 0);

  private static final Rewriter FORGETFUL =
      new Rewriter() {
        @Override
        public Expr expr(Expr node) {
          if (node instanceof Place.Var whole) {
            return whole.variable().at(NOWHERE);
          }
          if (node instanceof Place.Element cell) {
            return new Place.Element(
                cell.variable(), expr(cell.index()), cell.cell(), cell.scaled(), false, NOWHERE);
          }
          if (node instanceof Place.Slice slice) {
            return new Place.Slice(
                slice.variable(), expr(slice.index()), slice.type(), slice.scaled(), NOWHERE);
          }
          if (node instanceof Place.Memory memory) {
            return new Place.Memory(expr(memory.address()), memory.type(), false, NOWHERE);
          }
          return node.map(this);
        }
      };

  private Shapes() {}

  public static Expr of(Expr expr) {
    return FORGETFUL.expr(expr);
  }

  /** The expression with each place replaced whose shape is among the keys. */
  public static Expr replace(Expr expr, Map<Expr, ? extends Expr> byShape) {
    return new Rewriter() {
      @Override
      public Expr expr(Expr node) {
        Expr replacement = node instanceof Place ? byShape.get(of(node)) : null;
        return replacement != null ? replacement : node.map(this);
      }
    }.expr(expr);
  }
}
