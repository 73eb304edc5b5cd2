package org.loops.dsl.ir.analysis;

import java.util.List;
import java.util.Optional;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;

/**
 * A hint to the validator: a variable already has this value, which is a plainer way to write what
 * it holds. Like a {@link Checkpoint}, it stands in the tree as an {@code if false}.
 *
 * @param condition what that needs, and a safe source will be seen to ensure
 */
public record Lemma(Expr condition, Place.Var variable, Expr value) {
  public Statement toStatement() {
    Site site = Checkpoint.site(variable.span());
    Statement claim =
        new Statement.If(
            condition, List.of(new Statement.Assign(variable, value, site)), List.of(), site);
    return new Statement.If(Checkpoint.NEVER, List.of(claim), List.of(), site);
  }

  public static Optional<Lemma> of(Statement statement) {
    return Checkpoint.isNeverRun(statement)
            && first(statement) instanceof Statement.If claim
            && first(claim) instanceof Statement.Assign assign
            && assign.target() instanceof Place.Var variable
        ? Optional.of(new Lemma(claim.condition(), variable, assign.value()))
        : Optional.empty();
  }

  private static Statement first(Statement branch) {
    return branch.blocks().get(0).stream().findFirst().orElse(branch);
  }
}
