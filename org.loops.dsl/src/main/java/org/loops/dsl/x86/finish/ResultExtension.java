package org.loops.dsl.x86.finish;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.loops.dsl.arch.Bank;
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
  /** A result: the low bits of a register. */
  private record Result(Operand.Physical register, int bits) {
    boolean isNarrow() {
      return bits < (isVector() ? 256 : 64);
    }

    boolean isVector() {
      return register.register().bank() == Bank.VECTOR;
    }

    Instruction extension() {
      return InstructionSet.get(
          isVector() ? "VMOVDQA_128" : bits == 32 ? "MOV_32" : "MOVZX_u32u" + bits);
    }
  }

  private ResultExtension() {}

  public static MachineProgram run(MachineProgram program) {
    return program.map(function -> function.source().isExported() ? extend(function) : function);
  }

  private static MachineFunction extend(MachineFunction function) {
    List<Block> blocks = new ArrayList<>(function.blocks());
    for (int index = 0; index < blocks.size(); index++) {
      Block block = blocks.get(index);
      if (block.ending() instanceof Block.Leave) {
        List<MachineInstruction> code = new ArrayList<>(block.instructions());
        MachineInstruction leave = code.remove(code.size() - 1);
        for (int at = 0; at < leave.inputs().size(); at++) {
          int bits = ((Type.Word) function.source().results().get(at).type()).bits();
          Result result = new Result((Operand.Physical) leave.inputs().get(at), bits);
          if (result.isNarrow()
              && withJunk(function.blocks(), Set.of(result)).get(index).contains(result)) {
            code.add(
                MachineInstruction.of(
                    result.extension(),
                    List.of(result.register()),
                    List.of(takeOverCopy(code, result)),
                    leave.site()));
          }
        }
        code.add(leave);
        blocks.set(index, block.with(code, block.ending()));
      }
    }
    return function.withBlocks(blocks);
  }

  /** The register to extend. If the code ends by copying the result, the extension does that. */
  private static Operand takeOverCopy(List<MachineInstruction> code, Result result) {
    int last = code.size() - 1;
    boolean copies =
        last >= 0
            && code.get(last).opcode() instanceof Opcode.Copy
            && code.get(last).outputs().contains(result.register());
    return copies ? code.remove(last).inputs().get(0) : result.register();
  }

  /** The results whose registers may have a bit set above them, at the end of each block. */
  private static Map<Integer, Set<Result>> withJunk(List<Block> blocks, Set<Result> results) {
    return BlockSolver.<Result>union()
        .forward(
            blocks,
            results,
            (junk, index) -> {
              for (MachineInstruction instruction : blocks.get(index).instructions()) {
                for (Result result : results) {
                  if (leavesJunk(instruction, result, junk.remove(result))) {
                    junk.add(result);
                  }
                }
              }
            })
        .atEnd();
  }

  private static boolean leavesJunk(MachineInstruction instruction, Result result, boolean before) {
    int output = instruction.outputs().indexOf(result.register());
    if (output < 0 || instruction.isSilent()) {
      return before || instruction.isCall();
    }
    if (instruction.opcode() instanceof Opcode.Copy copy) {
      return Math.max(copy.bits(), 32) > result.bits();
    }
    if (!(instruction.opcode() instanceof Opcode.Native known)) {
      return true;
    }
    Instruction row = known.row();
    if (row.outputs().get(output).bits() <= result.bits()) {
      return before && !row.is(Instruction.Trait.CLEARS_UPPER_BITS);
    }
    return !row.is(Instruction.Trait.CLEARS_UPPER_BITS)
        || !row.family().equals("MOVZX")
        || row.inputs().get(0).bits() > result.bits();
  }
}
