package org.loops.dsl.regalloc;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.ObjIntConsumer;
import java.util.function.UnaryOperator;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.BlockSolver;
import org.loops.dsl.machine.ControlFlow;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Value;

/** The code that is allocated in the place of a function, with its liveness. */
final class Procedure {
  /** Sees an instruction, with the values that are live across it and that it does not write. */
  interface Visitor {
    void visit(Block block, MachineInstruction instruction, ValueSet across);
  }

  private final MachineFunction function;
  private final List<Block> blocks;
  private final List<BlockValues> valuesOf;
  private final int valueCount;
  private final List<Integer> order;
  private final BlockSolver.Solution<List<Value>> liveness;
  private final List<Operand> kept;
  private final Set<String> callees;

  /**
   * Works out the liveness.
   *
   * @param function what the result is checked against, with the same blocks
   * @param kept the parameters that callers still need, which are the last inputs of the return
   */
  Procedure(MachineFunction function, List<Block> blocks, int valueCount, List<Operand> kept) {
    this.function = function;
    this.blocks = blocks;
    this.valuesOf = blocks.stream().map(block -> new BlockValues(block.instructions())).toList();
    this.valueCount = valueCount;
    this.kept = kept;
    this.callees = function.callees();
    this.order = ControlFlow.reversePostorder(blocks);
    this.liveness = solveLiveness();
    if (!liveIn(0).isEmpty()) {
      throw new IllegalStateException(
          liveIn(0) + " are live before " + function.name() + " starts");
    }
  }

  private Procedure(Procedure other, MachineFunction function) {
    this.function = function;
    this.blocks = function.blocks();
    this.valuesOf = other.valuesOf;
    this.valueCount = other.valueCount;
    this.kept = other.kept;
    this.callees = other.callees;
    this.order = other.order;
    this.liveness = other.liveness;
  }

  /** The states are lists, since a {@link ValueSet} is too large to keep one for each block. */
  private BlockSolver.Solution<List<Value>> solveLiveness() {
    ValueSet live = new ValueSet(valueCount);
    BiPredicate<List<Value>, List<Value>> union =
        (state, other) -> {
          live.set(state);
          return state.addAll(other.stream().filter(live::add).toList());
        };
    ObjIntConsumer<List<Value>> transfer =
        (state, index) -> {
          live.set(state);
          backwards(index, live, (block, instruction, across) -> {});
          state.clear();
          state.addAll(live.toList());
        };
    return new BlockSolver<>(ArrayList::new, union).backward(blocks, List.of(), transfer);
  }

  /** For a change to the function that reads and writes the same values as before. */
  Procedure withSameLiveness(UnaryOperator<MachineInstruction> change) {
    return new Procedure(
        this, function.mapCode((code, block) -> code.stream().map(change).toList()));
  }

  MachineFunction function() {
    return function;
  }

  String name() {
    return function.name();
  }

  List<Block> blocks() {
    return blocks;
  }

  Iterable<MachineInstruction> instructions() {
    return function.withBlocks(blocks).instructions();
  }

  int valueCount() {
    return valueCount;
  }

  List<Operand> kept() {
    return kept;
  }

  /** Each block after one of its predecessors. */
  List<Integer> order() {
    return order;
  }

  List<Value> liveIn(int block) {
    return liveness.atStart().get(block);
  }

  List<Operand> parameters() {
    return blocks.get(0).instructions().get(0).outputs();
  }

  Set<String> callees() {
    return callees;
  }

  /** Fills the set with what is live at the end of the block. */
  void liveOut(int index, ValueSet live) {
    live.set(liveness.atEnd().get(index));
  }

  /** From the last instruction to the first. */
  void backwards(Visitor visitor) {
    ValueSet live = new ValueSet(valueCount);
    for (int index = blocks.size() - 1; index >= 0; index--) {
      liveOut(index, live);
      backwards(index, live, visitor);
    }
  }

  /** Turns what is live at the end of the block into what is live at its start. */
  private void backwards(int index, ValueSet live, Visitor visitor) {
    Block block = blocks.get(index);
    BlockValues values = valuesOf.get(index);
    for (int place = block.instructions().size() - 1; place >= 0; place--) {
      values.removeWritten(place, live);
      visitor.visit(block, block.instructions().get(place), live);
      values.addRead(place, live);
    }
  }
}
