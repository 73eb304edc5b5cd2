package org.loops.dsl.x86.emit;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.loops.dsl.arch.Condition;
import org.loops.dsl.machine.Block;

/**
 * The blocks of a function that take room, in their given order, and the jumps after each. A block
 * without code is passed over, and no jump goes to the block that follows.
 */
final class Layout {
  /** A jump, taken always or if the flags meet a condition. */
  record Jump(Optional<Condition> condition, int target) {}

  /** A block, by its place in the function, with the jumps that end it. */
  record Placed(int index, Block block, List<Jump> jumps) {}

  private final List<Block> blocks;
  private final int[] destinations;
  private final List<Placed> placed = new ArrayList<>();
  private final BitSet targets = new BitSet();
  private final BitSet innerLoopHeads = new BitSet();

  Layout(List<Block> blocks) {
    this.blocks = blocks;
    destinations = new int[blocks.size()];
    Arrays.fill(destinations, -1);
    BitSet reached = reachable();
    int lastLoopHead = -1;
    for (int index = 0; index >= 0; index = reached.nextSetBit(index + 1)) {
      List<Jump> jumps = jumps(blocks.get(index).ending(), reached.nextSetBit(index + 1));
      placed.add(new Placed(index, blocks.get(index), jumps));
      for (Jump jump : jumps) {
        targets.set(jump.target());
        if (lastLoopHead < jump.target() && jump.target() <= index) {
          lastLoopHead = jump.target();
          innerLoopHeads.set(lastLoopHead);
        }
      }
    }
  }

  List<Placed> blocks() {
    return placed;
  }

  boolean isTarget(int index) {
    return targets.get(index);
  }

  boolean startsInnerLoop(int index) {
    return innerLoopHeads.get(index);
  }

  private List<Jump> jumps(Block.Ending ending, int next) {
    if (ending instanceof Block.Jump jump) {
      return goTo(destination(jump.target()), next);
    }
    if (!(ending instanceof Block.Branch branch)) {
      return List.of();
    }
    int taken = destination(branch.taken());
    int otherwise = destination(branch.otherwise());
    if (taken == otherwise) {
      return goTo(taken, next);
    }
    if (taken == next) {
      return List.of(new Jump(Optional.of(branch.condition().negated()), otherwise));
    }
    return Stream.concat(
            Stream.of(new Jump(Optional.of(branch.condition()), taken)),
            goTo(otherwise, next).stream())
        .toList();
  }

  private static List<Jump> goTo(int target, int next) {
    return target == next ? List.of() : List.of(new Jump(Optional.empty(), target));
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
      if (blocks.get(index).ending() instanceof Block.Jump jump && isEmpty(blocks.get(index))) {
        index = jump.target();
      }
    }
    int found = destinations[index];
    passed.forEach(each -> destinations[each] = found);
    return found;
  }

  private static boolean isEmpty(Block block) {
    return !block.aligned() && block.instructions().stream().allMatch(InstructionWriter::isSilent);
  }
}
