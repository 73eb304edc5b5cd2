package org.loops.dsl.pending;

import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.ir.Program;

public final class MemoryLayout {
  public static LaidOutProgram layOut(Program program, Reporter reporter) {
    return new LaidOutProgram(program);
  }
}
