package org.loops.dsl.x86.emit;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Register;
import org.loops.dsl.arch.Spelling;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;

/** Spells the instructions that only compute: rows of the table, copies and exchanges. */
final class InstructionWriter {
  private final AssemblyBuilder out;
  private final Labels labels;

  InstructionWriter(AssemblyBuilder out, Labels labels) {
    this.out = out;
    this.labels = labels;
  }

  /** Whether the instruction takes no room in the assembly. */
  static boolean isSilent(MachineInstruction instruction) {
    Opcode opcode = instruction.opcode();
    return opcode instanceof Opcode.Undefine
        || opcode instanceof Opcode.Enter
        || (opcode instanceof Opcode.Copy && instruction.outputs().equals(instruction.inputs()));
  }

  void write(MachineInstruction instruction) {
    Opcode opcode = instruction.opcode();
    List<Operand> outputs = instruction.outputs();
    if (opcode instanceof Opcode.Copy copy) {
      copy(register(outputs.get(0)), register(instruction.inputs().get(0)), copy.bits());
    } else if (opcode instanceof Opcode.Exchange exchange) {
      exchange(register(outputs.get(0)), register(outputs.get(1)), exchange.bits());
    } else {
      spell(Encodings.shortest(((Opcode.Native) opcode).row(), instruction));
    }
  }

  private void spell(MachineInstruction instruction) {
    Spelling spelling = ((Opcode.Native) instruction.opcode()).row().spelling();
    String mnemonic = out.syntax().mnemonic(spelling);
    if (!instruction.inputs().isEmpty()
        && instruction.inputs().get(0) instanceof Operand.Test test) {
      mnemonic += test.condition().name().toLowerCase(Locale.ROOT);
    }
    List<Argument> arguments = new ArrayList<>();
    for (Spelling.Slot slot : spelling.slots()) {
      if (slot instanceof Spelling.OfPort port) {
        arguments.add(
            argument(
                port,
                (port.output() ? instruction.outputs() : instruction.inputs()).get(port.index())));
      } else {
        arguments.add(new Argument.Constant(((Spelling.Literal) slot).value()));
      }
    }
    out.instruction(mnemonic, arguments);
  }

  private Argument argument(Spelling.OfPort port, Operand operand) {
    if (operand instanceof Operand.Immediate immediate) {
      // Counts and control bytes are unsigned to the assembler.
      return new Argument.Constant(
          port.memoryBits() == 8 ? immediate.value() & 0xff : immediate.value());
    }
    if (operand instanceof Operand.Memory memory) {
      Operand.Memory labelled =
          new Operand.Memory(
              memory.base(),
              memory.index(),
              memory.scale(),
              memory.displacement(),
              memory.symbol().map(labels::ofDatum));
      return new Argument.Access(Encodings.shortest(labelled), port.memoryBits());
    }
    return new Argument.Named(register(operand), port.registerBits());
  }

  /** A copy of fewer than 32 bits would depend on the old content of its destination. */
  private void copy(Register to, Register from, int bits) {
    int width = Math.max(bits, 32);
    String mnemonic =
        switch (to.bank()) {
          case GENERAL -> out.syntax().sized("mov", width);
          case VECTOR -> "vmovdqa";
          case MMX -> "movq";
        };
    out.instruction(mnemonic, new Argument.Named(to, width), new Argument.Named(from, width));
  }

  /** Never by {@code xchg}, for which Intel does not promise a time independent of the data. */
  private void exchange(Register first, Register second, int bits) {
    int width = Math.max(bits, 32);
    Argument left = new Argument.Named(first, width);
    Argument right = new Argument.Named(second, width);
    if (first.bank() == Bank.GENERAL) {
      // Only `lea` and `not` compute without writing a flag, and x - y is x + ~y + 1 or ~(~x + y).
      out.sized("lea", width, left, sum(first, second, 0));
      out.sized("not", width, right);
      out.sized("lea", width, right, sum(first, second, 1));
      out.sized("not", width, left);
      out.sized("lea", width, left, sum(first, second, 0));
      out.sized("not", width, left);
    } else {
      xor(first.bank(), left, right);
      xor(first.bank(), right, left);
      xor(first.bank(), left, right);
    }
  }

  private static Argument sum(Register first, Register second, int constant) {
    Operand.Memory address =
        new Operand.Memory(
            Optional.of(new Operand.Physical(first)),
            Optional.of(new Operand.Physical(second)),
            1,
            constant,
            Optional.empty());
    return new Argument.Access(Encodings.shortest(address), 0);
  }

  private void xor(Bank bank, Argument into, Argument other) {
    if (bank == Bank.VECTOR) {
      out.instruction("vpxor", into, into, other);
    } else {
      out.instruction("pxor", into, other);
    }
  }

  private static Register register(Operand operand) {
    return ((Operand.Physical) operand).register();
  }
}
