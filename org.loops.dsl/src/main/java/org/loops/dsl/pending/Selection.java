package org.loops.dsl.pending;

import java.util.List;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.x86.isa.CallingConvention;

public final class Selection {
  public record Options(boolean optimise, boolean strict, CallingConvention convention) {}

  public static MachineProgram select(Object program, Options options, Reporter reporter) {
    return new MachineProgram(List.of(), List.of());
  }
}
