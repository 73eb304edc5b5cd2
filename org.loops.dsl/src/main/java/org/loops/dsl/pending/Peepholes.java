package org.loops.dsl.pending;

import org.loops.dsl.machine.MachineProgram;

public final class Peepholes {
  public static MachineProgram run(MachineProgram program) {
    return program;
  }
}
