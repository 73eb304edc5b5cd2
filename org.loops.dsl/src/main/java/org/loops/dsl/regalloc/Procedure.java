package org.loops.dsl.regalloc;

import com.google.common.base.Preconditions;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Operand;

/**
 * The code that is allocated in the place of a function.
 *
 * @param function what the result is checked against. Its blocks have the same endings
 * @param kept the parameters that callers still need, which are the last inputs of the return
 */
record Procedure(
    MachineFunction function,
    List<Block> blocks,
    List<Operand> kept,
    Set<String> callees,
    LiveValues live) {
  Procedure(MachineFunction function, List<Block> blocks, int valueCount, List<Operand> kept) {
    this(function, blocks, kept, function.callees(), new LiveValues(blocks, valueCount));
    Preconditions.checkState(
        live.atStart(0).isEmpty(), "%s are live before %s starts", live.atStart(0), name());
  }

  /** For a change to the function that reads and writes the same values as before. */
  Procedure withSameLiveness(UnaryOperator<MachineInstruction> change) {
    MachineFunction changed = function.mapCode((code, block) -> code.stream().map(change).toList());
    return new Procedure(changed, changed.blocks(), kept, callees, live);
  }

  String name() {
    return function.name();
  }

  List<MachineInstruction> instructions() {
    return function.withBlocks(blocks).instructions();
  }

  List<Operand> parameters() {
    return blocks.get(0).instructions().get(0).outputs();
  }

  /** From the last instruction to the first. */
  void backwards(LiveValues.Visitor visitor) {
    ValueSet values = new ValueSet(live.valueCount);
    for (int index = blocks.size() - 1; index >= 0; index--) {
      values.set(live.atEnd(index));
      live.backwards(blocks.get(index), index, values, visitor);
    }
  }
}
