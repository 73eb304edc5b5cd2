package org.loops.dsl.regalloc;

import java.util.ArrayList;
import java.util.List;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Value;

/**
 * The values that each instruction of a block reads and writes, in flat arrays. The allocator goes
 * through a block many times, and taking the operands apart was most of the work each time.
 */
final class BlockValues {
  private final Value[] values;

  /** Instruction i writes those from {@code bounds[2 * i]} on, and reads those that follow. */
  private final int[] bounds;

  BlockValues(List<MachineInstruction> instructions) {
    List<Value> found = new ArrayList<>(3 * instructions.size());

    bounds = new int[2 * instructions.size() + 1];
    int next = 1;
    for (MachineInstruction instruction : instructions) {
      found.addAll(instruction.effects().valuesWritten());
      bounds[next++] = found.size();
      found.addAll(instruction.effects().valuesRead());
      bounds[next++] = found.size();
    }
    values = found.toArray(new Value[0]);
  }

  void removeWritten(int instruction, ValueSet live) {
    for (int at = bounds[2 * instruction]; at < bounds[2 * instruction + 1]; at++) {
      live.remove(values[at]);
    }
  }

  void addRead(int instruction, ValueSet live) {
    for (int at = bounds[2 * instruction + 1]; at < bounds[2 * instruction + 2]; at++) {
      live.add(values[at]);
    }
  }
}
