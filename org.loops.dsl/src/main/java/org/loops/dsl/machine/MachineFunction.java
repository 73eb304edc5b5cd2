package org.loops.dsl.machine;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import org.loops.dsl.ir.Function;

/**
 * A function in blocks, listed in the order of layout from the entry block on.
 *
 * @param source gives the name, the kind, the annotations and the position. It has no body, so that
 *     the memory of the tree is free for the later passes
 * @param passesFlags whether a parameter or a result is in the flags, which the prologue and the
 *     epilogue must then keep
 */
public record MachineFunction(
    Function source, List<Block> blocks, Frame frame, boolean passesFlags) {
  public String name() {
    return source.name();
  }

  public List<MachineInstruction> instructions() {
    List<MachineInstruction> all = new ArrayList<>();
    blocks.forEach(block -> all.addAll(block.instructions()));
    return all;
  }

  /** One more than the highest number of a value that it writes. */
  public int valueCount() {
    int count = 0;
    for (MachineInstruction instruction : instructions()) {
      for (Value value : instruction.effects().valuesWritten()) {
        count = Math.max(count, value.id() + 1);
      }
    }
    return count;
  }

  public Set<String> callees() {
    Set<String> callees = new LinkedHashSet<>();
    for (MachineInstruction instruction : instructions()) {
      if (instruction.callee().orElse(null) instanceof Operand.Callee callee) {
        callees.add(callee.name());
      }
    }
    return callees;
  }

  public MachineFunction withBlocks(List<Block> others) {
    return new MachineFunction(source, others, frame, passesFlags);
  }

  /** Changes the instructions of each block, which comes with its number. */
  public MachineFunction mapCode(
      BiFunction<List<MachineInstruction>, Integer, List<MachineInstruction>> change) {
    List<Block> changed = new ArrayList<>();
    for (Block block : blocks) {
      changed.add(block.with(change.apply(block.instructions(), changed.size()), block.ending()));
    }
    return withBlocks(changed);
  }
}
