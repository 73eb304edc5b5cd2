package org.loops.dsl.pending;

import org.loops.dsl.machine.MachineProgram;

public final class MachinePrinter {
  public static String print(MachineProgram program) {
    return "";
  }
}
