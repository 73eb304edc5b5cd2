package org.loops.dsl.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Rebuilds a tree, unchanged by default. A pass overrides what it changes, and calls the node's
 * {@code map} to go on into the children.
 */
public interface Rewriter {
  /** Changes only the blocks of the statement that it maps. */
  static Rewriter ofBlocks(UnaryOperator<List<Statement>> change) {
    return new Rewriter() {
      @Override
      public Expr expr(Expr expr) {
        return expr;
      }

      @Override
      public List<Statement> block(List<Statement> block) {
        return change.apply(block);
      }
    };
  }

  /** Every mention of a variable, read or written. */
  default Variable variable(Variable variable) {
    return variable;
  }

  /** An expression that is read. */
  default Expr expr(Expr expr) {
    return expr.map(this);
  }

  /** A place that is written. */
  default Place target(Place target) {
    return target.map(this);
  }

  /** Appends what the statement becomes. */
  default void statement(Statement statement, List<Statement> out) {
    out.add(statement.map(this));
  }

  default List<Statement> block(List<Statement> block) {
    List<Statement> out = new ArrayList<>(block.size());
    for (Statement statement : block) {
      statement(statement, out);
    }
    return List.copyOf(out);
  }

  default List<Expr> exprs(List<Expr> exprs) {
    List<Expr> out = new ArrayList<>(exprs.size());
    for (Expr expr : exprs) {
      out.add(expr(expr));
    }
    return List.copyOf(out);
  }

  default List<Place> targets(List<Place> targets) {
    List<Place> out = new ArrayList<>(targets.size());
    for (Place target : targets) {
      out.add(target(target));
    }
    return List.copyOf(out);
  }
}
