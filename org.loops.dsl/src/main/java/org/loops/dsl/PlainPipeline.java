package org.loops.dsl;

import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.ir.Program;
import org.loops.dsl.lowering.Lowering;
import org.loops.dsl.plain.PlainJasmin;

/** The passes from a typed program to plain Jasmin. */
public final class PlainPipeline {
  private PlainPipeline() {}

  /** Takes a program as the front end gives it, or a part of one. */
  public static PlainJasmin run(Program source) {
    Program lowered =
        Lowering.lower(VectorPass.run(source, new Reporter()).program(), Pipeline.TARGET);
    // The compilation proper has reported what is wrong.
    return PlainJasmin.of(source, lowered, TreePasses.expandPlainly(lowered), Pipeline.TARGET);
  }
}
