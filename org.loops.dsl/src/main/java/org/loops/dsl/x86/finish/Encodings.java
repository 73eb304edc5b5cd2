package org.loops.dsl.x86.finish;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Instruction.Trait;
import org.loops.dsl.arch.Register;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.x86.isa.InstructionSet;
import org.loops.dsl.x86.isa.X86;
import org.loops.dsl.x86.isa.X86Feature;
import org.loops.dsl.x86.isa.X86Register;

/**
 * Picks, among the instructions with the same results and flags, one with the shortest encoding.
 */
public final class Encodings {
  private Encodings() {}

  public static MachineProgram run(MachineProgram program) {
    return program.map(
        function ->
            function.mapCode((code, block) -> code.stream().map(Encodings::shortest).toList()));
  }

  private static MachineInstruction shortest(MachineInstruction instruction) {
    if (!(instruction.opcode() instanceof Opcode.Native known)) {
      return instruction;
    }
    List<Operand> outputs = withShortestAddresses(instruction.outputs());
    List<Operand> inputs = withShortestAddresses(instruction.inputs());
    // Most instructions stay as they are, and a large function has no room for a copy of each.
    boolean same = outputs.equals(instruction.outputs()) && inputs.equals(instruction.inputs());
    return withShortestPrefix(known.row(), same ? instruction : instruction.with(outputs, inputs));
  }

  private static List<Operand> withShortestAddresses(List<Operand> operands) {
    List<Operand> shortest = new ArrayList<>(operands.size());
    for (Operand operand : operands) {
      shortest.add(
          operand instanceof Operand.Memory memory
              ? shortest(memory).withOrigin(memory.origin())
              : operand);
    }
    return shortest;
  }

  private static MachineInstruction withShortestPrefix(
      Instruction row, MachineInstruction instruction) {
    List<Operand> inputs = instruction.inputs();
    if (isSymmetricVex(row)
        && isInRegister(inputs.get(0), /* longPrefix= */ false)
        && isInRegister(inputs.get(1), /* longPrefix= */ true)) {
      // The two-byte VEX prefix has no bit for the second source.
      return instruction.with(instruction.outputs(), List.of(inputs.get(1), inputs.get(0)));
    }
    if (!needsNoRexW(row, instruction)) {
      return instruction;
    }
    Opcode narrow = new Opcode.Native(InstructionSet.get(row.name().replace("64", "32")));
    return new MachineInstruction(narrow, instruction.outputs(), inputs, instruction.site());
  }

  /** An index without a base costs four bytes of displacement, and a base of RBP or R13 one. */
  static Operand.Memory shortest(Operand.Memory memory) {
    if (memory.index().isEmpty()) {
      return memory;
    }
    if (memory.base().isEmpty() && memory.scale() <= 2) {
      Optional<Operand> second = memory.scale() == 2 ? memory.index() : Optional.empty();
      return new Operand.Memory(memory.index(), second, 1, memory.displacement(), memory.symbol());
    }
    if (memory.scale() == 1
        && memory.displacement() == 0
        && needsDisplacement(memory.base().get())) {
      return new Operand.Memory(
          /* base= */ memory.index(), /* index= */ memory.base(), 1, 0, memory.symbol());
    }
    return memory;
  }

  /** Whether the 32-bit row does the same, since writing 32 bits of a register clears the rest. */
  private static boolean needsNoRexW(Instruction row, MachineInstruction instruction) {
    List<Operand> inputs = instruction.inputs();
    return switch (row.name()) {
      case "MOV_64" ->
          instruction.outputs().get(0) instanceof Operand.Physical && fits(inputs.get(0), 32);
      case "AND_64", "TEST_64" ->
          inputs.get(0) instanceof Operand.Physical && fits(inputs.get(1), 31);
      case "XOR_64", "SUB_64" -> inputs.get(0).equals(inputs.get(1));
      case "MOVZX_u64u8", "MOVZX_u64u16" -> true;
      default -> false;
    };
  }

  private static boolean fits(Operand operand, int bits) {
    return operand instanceof Operand.Immediate immediate && immediate.value() >>> bits == 0;
  }

  private static boolean isSymmetricVex(Instruction row) {
    return row.is(Trait.COMMUTATIVE)
        && (row.feature() == X86Feature.AVX || row.feature() == X86Feature.AVX2);
  }

  private static boolean isInRegister(Operand operand, boolean longPrefix) {
    return operand instanceof Operand.Physical physical
        && X86.TARGET.needsLongPrefix(physical.register()) == longPrefix;
  }

  private static boolean needsDisplacement(Operand base) {
    Register register = ((Operand.Physical) base).register();
    return register == X86Register.RBP || register == X86Register.R13;
  }
}
