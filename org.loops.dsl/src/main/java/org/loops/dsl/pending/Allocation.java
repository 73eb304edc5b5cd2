package org.loops.dsl.pending;

import java.util.List;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.x86.isa.CallingConvention;

public final class Allocation {
  public record Options(CallingConvention convention, boolean check) {}

  public static MachineProgram allocate(
      MachineProgram program, Options options, Reporter reporter) {
    return new MachineProgram(List.of(), List.of());
  }
}
