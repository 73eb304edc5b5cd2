package org.loops.dsl.driver;

import static org.loops.dsl.ir.KnownAnnotation.VECTOR;

import java.util.List;
import org.loops.dsl.frontend.Analysis;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;

/**
 * Takes {@code #[vector]} off a typed program, for a processor that cannot run its code. This comes
 * before all checks, so that they judge the loads and branches that the plain loops really have.
 */
final class PlainLoops implements Rewriter {
  private PlainLoops() {}

  static Analysis of(Analysis source) {
    Program plain = source.program().mapFunctions(function -> function.map(new PlainLoops()));
    return new Analysis(
        plain,
        source.files(),
        source.symbols(),
        source.transcript(),
        source.safety(),
        source.ignoredAnnotations());
  }

  @Override
  public void statement(Statement statement, List<Statement> out) {
    Statement inner = statement.map(this);
    Site site = inner.site();
    out.add(
        site.has(VECTOR)
            ? inner.withSite(site.withAnnotations(site.annotations().without(VECTOR)))
            : inner);
  }
}
