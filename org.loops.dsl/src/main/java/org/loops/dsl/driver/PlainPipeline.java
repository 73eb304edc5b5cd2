package org.loops.dsl.driver;

import java.util.function.BiConsumer;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.expansion.Expansion;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Site;
import org.loops.dsl.lowering.Lowering;
import org.loops.dsl.plain.Expander;
import org.loops.dsl.plain.PlainJasmin;
import org.loops.dsl.x86.plain.X86Plain;

/** The passes from a typed program to plain Jasmin. */
public final class PlainPipeline {
  private static final class Plainly implements Expander {
    @Override
    public Program expand(Program lowered) {
      return TreePasses.expandPlainly(lowered);
    }

    @Override
    public void observe(Program lowered, BiConsumer<Site, Expr> subjects) {
      Expansion.observe(lowered, subjects);
    }
  }

  private PlainPipeline() {}

  /** Takes a program as the front end gives it, or a part of one. */
  public static PlainJasmin run(Program source) {
    Program lowered =
        Lowering.lower(VectorPass.run(source, new Reporter()).program(), Driver.TARGET);
    // The compilation proper has reported what is wrong.
    return PlainJasmin.of(source, lowered, new Plainly(), new X86Plain());
  }
}
