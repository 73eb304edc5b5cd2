package org.loops.dsl.pending;

import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.ir.Program;

public final class Expansion {
  public enum AutoSpill {
    NONE,
    MARKED,
    ALL
  }

  public record Options(AutoSpill autoSpill) {}

  public static Program expand(Program program, Options options, Reporter reporter) {
    return program;
  }
}
