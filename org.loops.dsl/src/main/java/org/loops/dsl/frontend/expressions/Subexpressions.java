package org.loops.dsl.frontend.expressions;

import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Type;
import org.loops.dsl.syntax.ast.Expression;

/** The way back to expressions, for the readers of their parts: an index, a size or a length. */
public interface Subexpressions {
  Typed typed(Expression expression);

  /** Converted to that type, as Jasmin does without a cast. */
  Expr as(Type type, Expression expression);
}
