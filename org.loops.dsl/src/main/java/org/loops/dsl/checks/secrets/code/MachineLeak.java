package org.loops.dsl.checks.secrets.code;

import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.machine.MachineInstruction;

/** An instruction that leaks a secret, in a statement that does not. It is a bug in loopc. */
record MachineLeak(Channel channel, MachineInstruction instruction) {
  /** How the secret gets out. */
  enum Channel {
    BRANCH(Code.SECRET_BRANCH, "a branch"),
    ADDRESS(Code.SECRET_ADDRESS, "an address"),
    STORE(Code.LEVEL_EXCEEDED, "a store to a public array"),
    TIME(Code.SECRET_OPERAND, "an instruction without data-independent timing");

    /** Of the same leak in the source. */
    final Code code;

    private final String description;

    Channel(Code code, String description) {
      this.code = code;
      this.description = description;
    }
  }

  @Override
  public String toString() {
    String row = instruction.row().name();
    return "the machine code for %s has %s (%s) that depends on a secret, and the source has none"
        .formatted(instruction.site().span(), channel.description, row);
  }
}
