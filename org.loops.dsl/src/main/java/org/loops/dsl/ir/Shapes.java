package org.loops.dsl.ir;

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
}
