package org.loops.dsl.lowering;

import java.util.List;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Statement;

/** Removes from lowered code what Jasmin has no words for. */
final class PlainJasmin implements Rewriter {
  private PlainJasmin() {}

  static List<Statement> rewrite(List<Statement> body) {
    return new PlainJasmin().block(body);
  }

  @Override
  public void statement(Statement statement, List<Statement> out) {
    if (statement instanceof Statement.StaticCheck check) {
      String label = check.complaint().message().replace("`", "");
      out.add(new Statement.Assert(label, check.condition(), check.site()));
    } else if (statement instanceof Statement.For loop) {
      out.add(
          new Statement.For(
              loop.counter(),
              loop.start(),
              loop.bound(),
              loop.down(),
              block(loop.body()),
              loop.site().withAnnotations(loop.site().annotations().without("inline"))));
    } else if (statement instanceof Statement.Labelled labelled) {
      out.addAll(block(ExitRemoval.rewrite(labelled)));
    } else {
      out.add(statement.map(this));
    }
  }
}
