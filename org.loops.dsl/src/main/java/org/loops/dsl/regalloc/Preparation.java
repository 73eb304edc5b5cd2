package org.loops.dsl.regalloc;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.ControlFlow;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Value;

/** Changes that make a function easier to allocate, and leave its meaning alone. */
final class Preparation {
  /** With so many values live, no sharing will help, and looking for it would be slow. */
  private static final int MOST_LIVE_FOR_SHARING = 256;

  private Preparation() {}

  static Procedure prepare(MachineFunction selected) {
    List<Block> blocks = splitEdges(selected.blocks());
    int valueCount = selected.valueCount();
    Procedure procedure = new Procedure(selected.withBlocks(blocks), blocks, valueCount, List.of());
    IdentityHashMap<MachineInstruction, MachineInstruction> commuted = new IdentityHashMap<>();
    boolean[] canDefer = {false};
    int[] fullest = {0};
    procedure.backwards(
        (block, instruction, across) -> {
          fullest[0] = Math.max(fullest[0], across.size());
          if (shouldCommute(instruction, across)) {
            List<Operand> inputs = new ArrayList<>(instruction.inputs());
            Collections.swap(inputs, 0, 1);
            commuted.put(instruction, instruction.with(instruction.outputs(), inputs));
          } else if (DeferredCopies.isRenaming(instruction)
              && across.contains((Value) instruction.inputs().get(0))) {
            canDefer[0] = true;
          }
        });
    Procedure better = procedure.withSameLiveness(each -> commuted.getOrDefault(each, each));
    return canDefer[0] && fullest[0] <= MOST_LIVE_FOR_SHARING
        ? DeferredCopies.share(better)
        : better;
  }

  /** Gives each branch into a join a block of its own, where moves can go if they are needed. */
  private static List<Block> splitEdges(List<Block> original) {
    List<List<Integer>> predecessors = ControlFlow.predecessors(original);
    List<Block> blocks = new ArrayList<>(original);
    List<Integer> inLine = new ArrayList<>();
    List<Integer> outOfLine = new ArrayList<>();
    for (int index = 0; index < original.size(); index++) {
      Block block = original.get(index);
      int next = index + 1;
      inLine.add(index);
      if (block.ending() instanceof Block.Branch) {
        blocks.set(
            index,
            block.retargeted(
                target -> {
                  if (predecessors.get(target).size() == 1) {
                    return target;
                  }
                  Block join = original.get(target);
                  Block outer = join.loopDepth() < block.loopDepth() ? join : block;
                  (target == next ? inLine : outOfLine).add(blocks.size());
                  blocks.add(new Block(List.of(), new Block.Jump(target), outer.loops()));
                  return blocks.size() - 1;
                }));
      }
    }
    inLine.addAll(outOfLine);
    return ControlFlow.reordered(blocks, inLine);
  }

  /** An instruction that overwrites its first operand had better overwrite the one that dies. */
  private static boolean shouldCommute(MachineInstruction instruction, ValueSet across) {
    if (!(instruction.opcode() instanceof Opcode.Native known
        && known.row().is(Instruction.Trait.COMMUTATIVE)
        && instruction.inputs().get(0) instanceof Value first
        && instruction.inputs().get(1) instanceof Value second
        && !across.contains(second))) {
      return false;
    }
    Instruction row = known.row();
    int last = row.outputs().size() - 1;
    if (row.inputTiedTo(last) != 0 && !row.outputs().contains(row.inputs().get(0))) {
      return false;
    }
    Operand result = instruction.outputs().get(last);
    return across.contains(first)
        || (row.inputTiedTo(last) == 0
            && second.isLifeOfSameAs(result)
            && !first.isLifeOfSameAs(result));
  }

  /**
   * Makes a local function's return read these parameters too, so that they stay where they came.
   * Each result also gets a value of its own, since each needs a register of its own.
   */
  static Procedure returning(Procedure procedure, List<Operand> kept) {
    List<Block> blocks = new ArrayList<>();
    int valueCount = procedure.live().valueCount;
    for (Block block : procedure.blocks()) {
      if (!(block.ending() instanceof Block.Leave)) {
        blocks.add(block);
        continue;
      }
      List<MachineInstruction> instructions = new ArrayList<>(block.instructions());
      MachineInstruction leave = instructions.remove(instructions.size() - 1);
      List<Operand> inputs = new ArrayList<>();
      for (Operand input : leave.inputs()) {
        Value result = (Value) input;
        if (inputs.contains(result) || kept.contains(result)) {
          result = new Value(valueCount++, result.bank(), result.bits(), result.variable());
          instructions.add(
              MachineInstruction.copy(
                  result, input, result.bits(), Opcode.Reason.ADDED, leave.site()));
        }
        inputs.add(result);
      }
      inputs.addAll(kept);
      instructions.add(leave.with(List.of(), inputs));
      blocks.add(block.with(instructions, block.ending()));
    }
    boolean changed = !kept.isEmpty() || valueCount > procedure.live().valueCount;
    return changed ? new Procedure(procedure.function(), blocks, valueCount, kept) : procedure;
  }
}
