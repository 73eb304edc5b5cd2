package org.loops.dsl.machine;

/** Stops the verifier at a broken rule, and says where in a function that is. */
record Violations(MachineFunction function) {
  void require(boolean holds, String complaint) {
    if (!holds) {
      throw violation("", complaint);
    }
  }

  void require(boolean holds, int block, String complaint) {
    if (!holds) {
      throw violation(", block " + block, complaint);
    }
  }

  void require(boolean holds, MachineInstruction instruction, String complaint) {
    if (!holds) {
      throw violation(
          ", `%s` from %s".formatted(MachinePrinter.print(instruction), instruction.site().span()),
          complaint);
    }
  }

  private IllegalStateException violation(String place, String complaint) {
    return new IllegalStateException(
        "wrong machine code in " + function.name() + place + ": " + complaint);
  }
}
