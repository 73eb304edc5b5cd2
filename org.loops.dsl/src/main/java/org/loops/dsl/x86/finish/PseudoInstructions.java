package org.loops.dsl.x86.finish;

import static org.loops.dsl.x86.finish.X86Frames.sum;
import static org.loops.dsl.x86.isa.InstructionSet.get;

import java.util.List;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.machine.CodeRewriter;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.x86.isa.InternalRows;

/** Replaces copies, exchanges, calls and returns by rows of the table, and drops what is silent. */
public final class PseudoInstructions {
  private PseudoInstructions() {}

  public static MachineProgram expand(MachineProgram program) {
    return program.map(function -> CodeRewriter.rewrite(function, PseudoInstructions::expand));
  }

  private static void expand(MachineInstruction instruction, CodeRewriter out) {
    Opcode opcode = instruction.opcode();
    List<Operand> outputs = instruction.outputs();
    switch (opcode.kind()) {
      case COPY -> {
        if (!instruction.isSilent()) {
          Instruction move = move(bank(outputs.get(0)), ((Opcode.Copy) opcode).bits());
          out.emit(move, outputs.get(0), instruction.inputs().get(0));
        }
      }
      case EXCHANGE ->
          exchange(outputs.get(0), outputs.get(1), ((Opcode.Exchange) opcode).bits(), out);
      case CALL, SYSTEM_CALL -> out.effect(InternalRows.CALL, instruction.callee().orElseThrow());
      case RETURN -> out.effect(InternalRows.RET);
      case NATIVE, UNWIND, COMPARE -> out.keep(instruction);
      case UNDEFINE, ENTER -> {}
    }
  }

  /** A copy of fewer than 32 bits would depend on the old content of its destination. */
  private static Instruction move(Bank bank, int bits) {
    return get(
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
      case VECTOR -> exchangeByXor(left, right, get("VPXOR_" + Math.max(bits, 128)), out);
      case MMX -> exchangeByXor(left, right, InternalRows.PXOR, out);
    }
  }

  /** Only {@code lea} and {@code not} keep the flags, and x - y is x + ~y + 1 or ~(~x + y). */
  private static void exchangeBySums(Operand left, Operand right, int bits, CodeRewriter out) {
    Operand sum = Encodings.shortest(sum(left, right, 0));
    out.emit(get("LEA_" + bits), left, sum);
    out.emit(get("NOT_" + bits), right, right);
    out.emit(get("LEA_" + bits), right, sum(left, right, 1));
    out.emit(get("NOT_" + bits), left, left);
    out.emit(get("LEA_" + bits), left, sum);
    out.emit(get("NOT_" + bits), left, left);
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
