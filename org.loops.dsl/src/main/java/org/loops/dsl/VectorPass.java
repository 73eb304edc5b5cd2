package org.loops.dsl;
import org.loops.dsl.expansion.Expansion;
import org.loops.dsl.ir.Site;
import java.util.function.BiConsumer;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Fragment;
import org.loops.dsl.lowering.vector.Vectorisation;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.lowering.vector.Inlining;
import org.loops.dsl.ir.Program;

/** Gives the vectoriser the inliner and the processor. */
public final class VectorPass {
  private static final Inlining INLINING =
      new Inlining() {
        @Override
        public Fragment fragment(Program lowered, Reporter reporter) {
          return Expansion.fragment(lowered, reporter);
        }

        @Override
        public void observe(Program lowered, BiConsumer<Site, Expr> subjects) {
          Expansion.observe(lowered, subjects);
        }
      };

  private VectorPass() {}

  /** Takes a program as the front end gives it. */
  public static Vectorisation run(Program typed, Reporter reporter) {
    return Vectorisation.of(typed, INLINING, Pipeline.TARGET, reporter);
  }
}
