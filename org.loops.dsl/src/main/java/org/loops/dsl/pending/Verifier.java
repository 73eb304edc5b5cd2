package org.loops.dsl.pending;

import org.loops.dsl.ir.Program;

public final class Verifier {
  public enum Stage {
    TYPED,
    LOWERED,
    EXPANDED,
    LAID_OUT
  }

  public static void verify(Program program, Stage stage) {}
}
