package org.loops.dsl.backend.select;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.loops.dsl.arch.Condition;
import org.loops.dsl.ir.Site;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.MachineInstruction;

/** A block under construction. */
final class BlockBuilder {
  /** What {@code #[align]} asks for, in bytes. */
  private static final int ASKED_ALIGNMENT = 32;

  private final List<MachineInstruction> instructions = new ArrayList<>();
  private final List<Block.Loop> loops;
  private final boolean aligned;
  private Supplier<Block.Ending> ending = Block.Leave::new;
  private Optional<Bools> onEntry = Optional.empty();
  private boolean started;
  private int number;

  BlockBuilder(List<Block.Loop> loops, boolean aligned) {
    this.loops = loops;
    this.aligned = aligned;
  }

  /** Notes one more edge into the block. */
  void reach(Bools bools, Site from) {
    if (started) {
      onEntry.ifPresent(counted -> counted.requireKeptBy(bools, from));
    } else if (onEntry.isPresent()) {
      onEntry.get().meet(bools);
    } else {
      onEntry = Optional.of(bools.copy());
    }
  }

  boolean isReached() {
    return onEntry.isPresent();
  }

  /** The bools at its start, if it can be reached. */
  Optional<Bools> start() {
    started = true;
    return onEntry.map(Bools::copy);
  }

  void add(MachineInstruction instruction) {
    instructions.add(instruction);
  }

  /** At most so many of its last instructions. */
  List<MachineInstruction> last(int count) {
    return instructions.subList(Math.max(0, instructions.size() - count), instructions.size());
  }

  void endWithJump(BlockBuilder target) {
    ending = () -> new Block.Jump(target.number);
  }

  void endWithBranch(Condition condition, BlockBuilder taken, BlockBuilder otherwise, Site site) {
    ending = () -> new Block.Branch(condition, taken.number, otherwise.number, site);
  }

  static List<Block> finish(List<BlockBuilder> layout) {
    for (int index = 0; index < layout.size(); index++) {
      layout.get(index).number = index;
    }
    return layout.stream().map(BlockBuilder::build).toList();
  }

  private Block build() {
    return new Block(instructions, ending.get(), loops).alignedTo(aligned ? ASKED_ALIGNMENT : 1);
  }
}
