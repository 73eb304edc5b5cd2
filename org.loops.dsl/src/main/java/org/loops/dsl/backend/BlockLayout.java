package org.loops.dsl.backend;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.ir.Site;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.ControlFlow;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;

/**
 * Ends each block in the jumps that it needs, with the blocks in their given order. An empty block
 * is dropped, no jump goes to the block that follows, and innermost loops are aligned on request.
 *
 * @param jumpRow takes a label
 * @param branchRow takes a condition, then any operands that it compares, then a label
 * @param loopAlignment in bytes
 * @param farBranchRow stands in for the branch in a function of more than {@code mostNearRows}
 */
public record BlockLayout(
    Instruction jumpRow,
    Instruction branchRow,
    int loopAlignment,
    Instruction farBranchRow,
    int mostNearRows) {
  /** Where the assembler makes a branch reach any distance. */
  public BlockLayout(Instruction jumpRow, Instruction branchRow, int loopAlignment) {
    this(jumpRow, branchRow, loopAlignment, branchRow, Integer.MAX_VALUE);
  }

  public MachineProgram run(MachineProgram program, boolean alignLoops) {
    return program.map(
        function -> {
          List<Block> placed =
              withJumps(ControlFlow.simplify(function.blocks()), function.source().site());
          return function.withBlocks(alignLoops ? withAlignedLoops(placed) : placed);
        });
  }

  private List<Block> withJumps(List<Block> blocks, Site entry) {
    List<Block> placed = new ArrayList<>();
    int rows = blocks.stream().mapToInt(block -> block.instructions().size() + 2).sum();
    Opcode branching = new Opcode.Native(rows > mostNearRows ? farBranchRow : branchRow);
    // A jump that is always taken has no statement of its own, and goes with the code before it.
    Site site = entry;
    for (Block block : blocks) {
      List<MachineInstruction> code = new ArrayList<>(block.beforeComparison());
      int next = placed.size() + 1;
      int onward = block.ending() instanceof Block.Jump jump ? jump.target() : next;
      if (block.ending() instanceof Block.Branch branch) {
        site = branch.site();
        boolean inverted = branch.taken() == next;
        List<Operand> inputs = new ArrayList<>(block.compared());
        inputs.add(
            0, new Operand.Test(inverted ? branch.condition().negated() : branch.condition()));
        inputs.add(new Operand.Label(inverted ? branch.otherwise() : branch.taken()));
        code.add(new MachineInstruction(branching, List.of(), inputs, site));
        onward = inverted ? next : branch.otherwise();
      } else if (!code.isEmpty()) {
        site = Iterables.getLast(code).site();
      }
      if (onward != next) {
        code.add(
            MachineInstruction.of(jumpRow, List.of(), List.of(new Operand.Label(onward)), site));
      }
      placed.add(block.with(code, block.ending()));
    }
    return placed;
  }

  /**
   * A jump back closes an innermost loop if no other loop starts within it. The compiler's own
   * loops, which have names, do not count.
   */
  private List<Block> withAlignedLoops(List<Block> blocks) {
    List<Block> aligned = new ArrayList<>(blocks);
    int lastHead = -1;
    for (int index = 0; index < blocks.size(); index++) {
      for (int target : blocks.get(index).successors()) {
        Block head = blocks.get(target);
        if (lastHead < target && target <= index && head.name().isEmpty()) {
          lastHead = target;
          aligned.set(target, head.alignedTo(Math.max(head.alignment(), loopAlignment)));
        }
      }
    }
    return aligned;
  }
}
