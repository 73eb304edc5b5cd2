package org.loops.dsl.machine;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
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

  public Stream<MachineInstruction> instructions() {
    return blocks.stream().flatMap(block -> block.instructions().stream());
  }

  /** One more than the highest number of a value that it writes. */
  public int valueCount() {
    int count = 0;
    for (Block block : blocks) {
      for (MachineInstruction instruction : block.instructions()) {
        for (Operand output : instruction.outputs()) {
          count = output instanceof Value value ? Math.max(count, value.id() + 1) : count;
        }
      }
    }
    return count;
  }

  public Set<String> callees() {
    Set<String> callees = new LinkedHashSet<>();
    for (Block block : blocks) {
      for (MachineInstruction instruction : block.instructions()) {
        if (instruction.callee().orElse(null) instanceof Operand.Callee callee) {
          callees.add(callee.name());
        }
      }
    }
    return callees;
  }

  public MachineFunction withBlocks(List<Block> others) {
    return new MachineFunction(source, others, frame, passesFlags);
  }
}
