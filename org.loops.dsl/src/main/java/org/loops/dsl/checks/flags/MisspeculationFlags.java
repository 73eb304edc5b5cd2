package org.loops.dsl.checks.flags;

import org.loops.dsl.checks.msf.MsfCheck;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.ir.Program;

/** The former name of {@link MsfCheck}. */
public final class MisspeculationFlags {
  private MisspeculationFlags() {}

  public static Program check(Program program, Reporter reporter) {
    return MsfCheck.check(program, reporter);
  }
}
