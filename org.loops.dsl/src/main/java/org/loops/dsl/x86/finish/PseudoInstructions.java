package org.loops.dsl.x86.finish;

import java.util.List;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.x86.isa.InstructionSet;
import org.loops.dsl.x86.isa.InternalRows;

/** Replaces copies, exchanges, calls and returns by rows of the table, and drops what is silent. */
public final class PseudoInstructions {
  private PseudoInstructions() {}

  public static MachineProgram expand(MachineProgram program) {
    return program.map(function -> CodeRewriter.rewrite(function, PseudoInstructions::expand));
  }

  private static void expand(MachineInstruction instruction, CodeRewriter out) {
    if (instruction.isSilent()) {
      return;
    }
    Opcode opcode = instruction.opcode();
    List<Operand> outputs = instruction.outputs();
    if (opcode instanceof Opcode.Copy copy) {
      out.emit(
          move(bank(outputs.get(0)), copy.bits()), outputs.get(0), instruction.inputs().get(0));
    } else if (opcode instanceof Opcode.Exchange exchange) {
      exchange(outputs.get(0), outputs.get(1), exchange.bits(), out);
    } else if (opcode instanceof Opcode.Call call) {
      out.effect(InternalRows.CALL, new Operand.Callee(call.callee()));
    } else if (opcode instanceof Opcode.SystemCall call) {
      out.effect(InternalRows.CALL, new Operand.External(call.symbol()));
    } else if (opcode instanceof Opcode.Return) {
      out.effect(InternalRows.RET);
    } else {
      out.keep(instruction);
    }
  }

  /** A copy of fewer than 32 bits would depend on the old content of its destination. */
  private static Instruction move(Bank bank, int bits) {
    return InstructionSet.get(
        switch (bank) {
          case GENERAL -> bits > 32 ? "MOV_64" : "MOV_32";
          case VECTOR -> bits > 128 ? "VMOVDQA_256" : "VMOVDQA_128";
          case MMX -> "MOVX_64";
        });
  }

  /** Never by {@code xchg}, for which Intel does not promise a time independent of the data. */
  private static void exchange(Operand left, Operand right, int bits, CodeRewriter out) {
    switch (bank(left)) {
      case GENERAL -> exchangeBySums(left, right, Math.max(bits, 32), out);
      case VECTOR ->
          exchangeByXor(left, right, InstructionSet.get("VPXOR_" + Math.max(bits, 128)), out);
      case MMX -> exchangeByXor(left, right, InternalRows.PXOR, out);
    }
  }

  /** Only {@code lea} and {@code not} keep the flags, and x - y is x + ~y + 1 or ~(~x + y). */
  private static void exchangeBySums(Operand left, Operand right, int bits, CodeRewriter out) {
    Operand sum = Encodings.shortest(CodeRewriter.sum(left, right, 0));
    out.emit("LEA", bits, left, sum);
    out.emit("NOT", bits, right, right);
    out.emit("LEA", bits, right, CodeRewriter.sum(left, right, 1));
    out.emit("NOT", bits, left, left);
    out.emit("LEA", bits, left, sum);
    out.emit("NOT", bits, left, left);
  }

  private static void exchangeByXor(
      Operand left, Operand right, Instruction xor, CodeRewriter out) {
    out.emit(xor, left, left, right);
    out.emit(xor, right, right, left);
    out.emit(xor, left, left, right);
  }

  private static Bank bank(Operand register) {
    return ((Operand.Physical) register).register().bank();
  }
}
