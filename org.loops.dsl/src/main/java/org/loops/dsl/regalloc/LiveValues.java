package org.loops.dsl.regalloc;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.ObjIntConsumer;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.BlockSolver;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Value;

/** Which values of a function may still be read. */
final class LiveValues {
  /** Sees an instruction, with the values that are live across it and that it does not write. */
  interface Visitor {
    void visit(Block block, MachineInstruction instruction, ValueSet across);
  }

  final int valueCount;

  /**
   * By block, the values that each instruction writes and then those that it reads. The allocator
   * goes through a block many times, and taking the operands apart would be most of the work.
   */
  private final List<Value[]> operands = new ArrayList<>();

  /** Instruction i writes the operands from {@code bounds[2 * i]} on, and reads the next part. */
  private final List<int[]> bounds = new ArrayList<>();

  /** The states are lists, since a {@link ValueSet} is too large to keep one for each block. */
  private final BlockSolver.Solution<List<Value>> solution;

  LiveValues(List<Block> blocks, int valueCount) {
    this.valueCount = valueCount;
    blocks.forEach(this::noteOperands);
    ValueSet live = new ValueSet(valueCount);
    BiPredicate<List<Value>, List<Value>> union =
        (state, other) -> {
          live.set(state);
          return state.addAll(other.stream().filter(live::add).toList());
        };
    ObjIntConsumer<List<Value>> transfer =
        (state, index) -> {
          live.set(state);
          backwards(blocks.get(index), index, live, (block, instruction, across) -> {});
          state.clear();
          state.addAll(live.toList());
        };
    solution = new BlockSolver<>(ArrayList::new, union).backward(blocks, List.of(), transfer);
  }

  List<Value> atStart(int block) {
    return solution.atStart().get(block);
  }

  List<Value> atEnd(int block) {
    return solution.atEnd().get(block);
  }

  /** Turns what is live at the end of the block into what is live at its start. */
  void backwards(Block block, int index, ValueSet live, Visitor visitor) {
    Value[] values = operands.get(index);
    int[] from = bounds.get(index);
    for (int place = block.instructions().size() - 1; place >= 0; place--) {
      for (int at = from[2 * place]; at < from[2 * place + 1]; at++) {
        live.remove(values[at]);
      }
      visitor.visit(block, block.instructions().get(place), live);
      for (int at = from[2 * place + 1]; at < from[2 * place + 2]; at++) {
        live.add(values[at]);
      }
    }
  }

  private void noteOperands(Block block) {
    List<Value> values = new ArrayList<>();
    int[] ends = new int[2 * block.instructions().size() + 1];
    int next = 1;
    for (MachineInstruction instruction : block.instructions()) {
      values.addAll(instruction.effects().valuesWritten());
      ends[next++] = values.size();
      values.addAll(instruction.effects().valuesRead());
      ends[next++] = values.size();
    }
    operands.add(values.toArray(new Value[0]));
    bounds.add(ends);
  }
}
