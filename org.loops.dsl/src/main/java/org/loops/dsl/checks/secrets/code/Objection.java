package org.loops.dsl.checks.secrets.code;

import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Opcode;

/** An instruction that leaks a secret, in a statement that does not. It is a bug in loopc. */
public record Objection(Channel channel, MachineInstruction instruction) {
  /** How the secret gets out. */
  public enum Channel {
    BRANCH("a branch"),
    ADDRESS("an address"),
    STORE("a store to a public variable"),
    TIME("an instruction without data-independent timing");

    private final String description;

    Channel(String description) {
      this.description = description;
    }
  }

  @Override
  public String toString() {
    String row = ((Opcode.Native) instruction.opcode()).row().name();
    return "the machine code for %s has %s (%s) that depends on a secret, and the source has none"
        .formatted(instruction.site().span(), channel.description, row);
  }
}
