package org.loops.dsl.ir.print;

import java.util.Optional;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;

/** How a {@link StatementPrinter} spells the parts of one function. */
public interface Notation {
  String variable(Variable variable);

  String function(String qualified);

  /**
   * The programmer's own text for a statement without blocks, without its annotations. It is empty
   * for one that the text of the statement before it covers.
   */
  default Optional<String> written(Statement statement) {
    return Optional.empty();
  }

  /** The programmer's own {@code int} expression for a constant. */
  default Optional<String> written(Expr.Constant constant) {
    return Optional.empty();
  }

  /** What follows a line of the statement at that site. */
  default String remark(Site site) {
    return "";
  }
}
