package org.loops.dsl.x86.finish;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.ir.Type;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.BlockSolver;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.x86.isa.InstructionSet;

/**
 * A register holds junk above the width of its value, and that may be the rest of a secret. So an
 * export function extends each narrow result with zeros, unless its code has done so on every path.
 */
public final class ResultExtension {
  private ResultExtension() {}

  public static MachineProgram run(MachineProgram program) {
    return program.map(
        function ->
            function.source().isExported()
                ? function.mapCode((code, block) -> extended(function, block))
                : function);
  }

  private static List<MachineInstruction> extended(MachineFunction function, int index) {
    Block block = function.blocks().get(index);
    if (!(block.ending() instanceof Block.Leave)) {
      return block.instructions();
    }
    List<MachineInstruction> code = new ArrayList<>(block.instructions());
    MachineInstruction leave = code.remove(code.size() - 1);
    for (int at = 0; at < leave.inputs().size(); at++) {
      Operand register = leave.inputs().get(at);
      int bits = ((Type.Word) function.source().results().get(at).type()).bits();
      if (bits != 64 && bits != 256 && endsWithJunk(function.blocks(), index, register, bits)) {
        Instruction row =
            InstructionSet.get(
                bits == 128 ? "VMOVDQA_128" : bits == 32 ? "MOV_32" : "MOVZX_u32u" + bits);
        Optional<MachineInstruction> copy = takeOverCopy(code, register);
        Operand source = copy.map(each -> each.inputs().get(0)).orElse(register);
        code.add(
            MachineInstruction.of(
                row, List.of(register), List.of(source), copy.orElse(leave).site()));
      }
    }
    code.add(leave);
    return code;
  }

  /** If the code ends by copying the result, the extension does that. */
  private static Optional<MachineInstruction> takeOverCopy(
      List<MachineInstruction> code, Operand register) {
    int last = code.size() - 1;
    boolean copies =
        last >= 0
            && code.get(last).opcode() instanceof Opcode.Copy
            && code.get(last).outputs().contains(register);
    return copies ? Optional.of(code.remove(last)) : Optional.empty();
  }

  private static boolean endsWithJunk(List<Block> blocks, int last, Operand register, int bits) {
    ObjIntConsumer<Set<Operand>> transfer =
        (withJunk, index) -> {
          for (MachineInstruction instruction : blocks.get(index).instructions()) {
            if (leavesJunk(instruction, register, bits, withJunk.remove(register))) {
              withJunk.add(register);
            }
          }
        };
    var junk = BlockSolver.<Operand>union().forward(blocks, Set.of(register), transfer);
    return junk.atEnd().get(last).contains(register);
  }

  /** Whether the register may have a bit set above the low {@code bits}, after the instruction. */
  static boolean leavesJunk(
      MachineInstruction instruction, Operand register, int bits, boolean before) {
    int output = instruction.outputs().indexOf(register);
    if (output < 0 || instruction.isSilent()) {
      return before || instruction.isCall();
    }
    if (instruction.opcode() instanceof Opcode.Copy copy) {
      return Math.max(copy.bits(), 32) > bits;
    }
    if (!(instruction.opcode() instanceof Opcode.Native known)) {
      return true;
    }
    Instruction row = known.row();
    if (row.outputs().get(output).bits() <= bits) {
      return before && !row.is(Instruction.Trait.CLEARS_UPPER_BITS);
    }
    return !row.is(Instruction.Trait.CLEARS_UPPER_BITS)
        || !row.family().equals("MOVZX")
        || row.inputs().get(0).bits() > bits;
  }
}
