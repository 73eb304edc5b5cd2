package org.loops.dsl.x86.finish;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import org.loops.dsl.arch.Condition;
import org.loops.dsl.ir.Site;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.ControlFlow;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.x86.isa.InternalRows;

/**
 * Ends each block in the jumps that it needs, with the blocks in their given order. An empty block
 * is dropped, no jump goes to the block that follows, and innermost loops are aligned on request.
 */
public final class BlockLayout {
  private static final int LOOP_ALIGNMENT = 16;

  private final List<Block> blocks;
  private final int[] destinations;

  private BlockLayout(List<Block> blocks) {
    this.blocks = blocks;
    destinations = new int[blocks.size()];
    Arrays.fill(destinations, -1);
  }

  public static MachineProgram run(MachineProgram program, boolean alignLoops) {
    return program.map(
        function -> {
          List<Block> placed =
              new BlockLayout(function.blocks()).withJumps(function.source().site());
          return function.withBlocks(alignLoops ? withAlignedLoops(placed) : placed);
        });
  }

  private List<Block> withJumps(Site entry) {
    List<Integer> order = reachable().stream().boxed().toList();
    List<Block> threaded =
        blocks.stream().map(block -> block.retargeted(this::destination)).toList();
    List<Block> placed = new ArrayList<>(ControlFlow.reordered(threaded, order));
    // A jump that is always taken has no statement of its own, and goes with the code before it.
    Site site = entry;
    for (int index = 0; index < placed.size(); index++) {
      Block block = placed.get(index);
      List<MachineInstruction> code = new ArrayList<>(block.instructions());
      if (blocks.get(order.get(index)).ending() instanceof Block.Branch branch) {
        site = branch.site();
      } else if (!code.isEmpty()) {
        site = code.get(code.size() - 1).site();
      }
      addJumps(block.ending(), index + 1, site, code);
      placed.set(index, block.with(code, block.ending()));
    }
    return placed;
  }

  private static void addJumps(
      Block.Ending ending, int next, Site site, List<MachineInstruction> code) {
    if (ending instanceof Block.Branch branch) {
      boolean inverted = branch.taken() == next;
      Condition condition = inverted ? branch.condition().negated() : branch.condition();
      Operand target = new Operand.Label(inverted ? branch.otherwise() : branch.taken());
      code.add(
          MachineInstruction.of(
              InternalRows.JCC, List.of(), List.of(new Operand.Test(condition), target), site));
      if (!inverted) {
        addJumps(new Block.Jump(branch.otherwise()), next, site, code);
      }
    } else if (ending instanceof Block.Jump jump && jump.target() != next) {
      code.add(
          MachineInstruction.of(
              InternalRows.JMP, List.of(), List.of(new Operand.Label(jump.target())), site));
    }
  }

  /**
   * A jump back closes an innermost loop if no other loop starts within it. The compiler's own
   * loops, which have names, do not count.
   */
  private static List<Block> withAlignedLoops(List<Block> blocks) {
    List<Block> aligned = new ArrayList<>(blocks);
    int lastHead = -1;
    for (int index = 0; index < blocks.size(); index++) {
      for (int target : blocks.get(index).successors()) {
        Block head = blocks.get(target);
        if (lastHead < target && target <= index && head.name().isEmpty()) {
          lastHead = target;
          aligned.set(target, head.alignedTo(Math.max(head.alignment(), LOOP_ALIGNMENT)));
        }
      }
    }
    return aligned;
  }

  private BitSet reachable() {
    BitSet reached = new BitSet();
    Deque<Integer> pending = new ArrayDeque<>(List.of(0));
    while (!pending.isEmpty()) {
      int index = pending.pop();
      if (!reached.get(index)) {
        reached.set(index);
        blocks.get(index).successors().forEach(successor -> pending.push(destination(successor)));
      }
    }
    return reached;
  }

  /** Where control that enters a block first meets code. A cycle of empty blocks keeps one. */
  private int destination(int start) {
    List<Integer> passed = new ArrayList<>();
    int index = start;
    while (destinations[index] < 0) {
      destinations[index] = index;
      passed.add(index);
      if (blocks.get(index).ending() instanceof Block.Jump jump && blocks.get(index).isEmpty()) {
        index = jump.target();
      }
    }
    int found = destinations[index];
    passed.forEach(each -> destinations[each] = found);
    return found;
  }
}
