package org.loops.dsl.plain;

import java.util.List;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.safety.Claim;

/**
 * Leaves out what makes no code, and what jasminc 2026.03 cannot say: the claims of an {@code
 * assert} that ask for values or compare arrays, and that a flag has lost its value.
 */
final class ReleasedForms {
  private ReleasedForms() {}

  static List<Statement> of(Statement statement) {
    if (statement instanceof Statement.Assert assertion) {
      List<Claim> kept = assertion.claims().stream().filter(ReleasedForms::isPlain).toList();
      return kept.isEmpty()
          ? List.of()
          : List.of(new Statement.Assert(assertion.label(), kept, assertion.site()));
    }
    return statement instanceof Statement.Reset reset && !reset.target().variable().isArray()
        ? List.of()
        : List.of(statement);
  }

  private static boolean isPlain(Claim claim) {
    return claim instanceof Claim.Holds holds
        && !holds
            .condition()
            .contains(part -> part instanceof Expr.Binary node && node.comparesArrays());
  }
}
