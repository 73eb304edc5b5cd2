package org.loops.dsl.ir;

import java.util.List;

/** What a for-each or a quantified loop runs over. */
public sealed interface Domain {
  List<Expr> operands();

  Domain map(Rewriter rewriter);

  /** The cells of an array or a slice. */
  record Cells(Expr array) implements Domain {
    @Override
    public List<Expr> operands() {
      return List.of(array);
    }

    @Override
    public Domain map(Rewriter rewriter) {
      return new Cells(rewriter.expr(array));
    }
  }

  /** {@code (low..high)}, both included. */
  record Range(Expr low, Expr high) implements Domain {
    @Override
    public List<Expr> operands() {
      return List.of(low, high);
    }

    @Override
    public Domain map(Rewriter rewriter) {
      return new Range(rewriter.expr(low), rewriter.expr(high));
    }
  }

  /** {@code (e1, e2, ...)}. */
  record Listed(List<Expr> operands) implements Domain {
    @Override
    public Domain map(Rewriter rewriter) {
      return new Listed(rewriter.exprs(operands));
    }
  }
}
