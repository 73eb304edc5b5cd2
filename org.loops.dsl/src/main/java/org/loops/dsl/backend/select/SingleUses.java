package org.loops.dsl.backend.select;

import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Value;

/** The values of a function that are written once and read once. */
public final class SingleUses {
  private final int[] writes;
  private final int[] reads;

  public SingleUses(MachineFunction function) {
    writes = new int[function.valueCount()];
    reads = new int[writes.length];
    for (MachineInstruction instruction : function.instructions()) {
      instruction.effects().valuesRead().forEach(value -> reads[value.id()]++);
      instruction.effects().valuesWritten().forEach(value -> writes[value.id()]++);
    }
  }

  public boolean contains(Operand operand) {
    return operand instanceof Value value && writes[value.id()] == 1 && reads[value.id()] == 1;
  }
}
