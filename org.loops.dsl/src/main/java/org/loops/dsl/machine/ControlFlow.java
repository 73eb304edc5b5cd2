package org.loops.dsl.machine;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Ordering;
import com.google.common.graph.Traverser;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Tidies the blocks of a function without changing their order. */
public final class ControlFlow {
  private ControlFlow() {}

  /** Sends each jump past empty blocks, and drops the blocks that nothing reaches. */
  public static List<Block> simplify(List<Block> blocks) {
    int[] destination = new int[blocks.size()];
    Arrays.fill(destination, -1);
    List<Block> threaded =
        blocks.stream()
            .map(block -> block.retargeted(to -> beyondEmpty(to, blocks, destination)))
            .toList();
    return reordered(threaded, reversePostorder(threaded).stream().sorted().toList());
  }

  /** The blocks that are listed by their present numbers, in that order. */
  public static List<Block> reordered(List<Block> blocks, List<Integer> order) {
    int[] number = new int[blocks.size()];
    for (int index = 0; index < order.size(); index++) {
      number[order.get(index)] = index;
    }
    return order.stream().map(index -> blocks.get(index).retargeted(to -> number[to])).toList();
  }

  private static int beyondEmpty(int index, List<Block> blocks, int[] destination) {
    if (destination[index] < 0) {
      // Set first, so that an empty endless loop stays one.
      destination[index] = index;
      Block block = blocks.get(index);
      if (block.isEmpty() && block.ending() instanceof Block.Jump jump) {
        destination[index] = beyondEmpty(jump.target(), blocks, destination);
      }
    }
    return destination[index];
  }

  /** For each block, those that lead to it. */
  public static List<List<Integer>> predecessors(List<Block> blocks) {
    List<List<Integer>> all = new ArrayList<>();
    blocks.forEach(block -> all.add(new ArrayList<>(2)));
    for (int index = 0; index < blocks.size(); index++) {
      for (int successor : blocks.get(index).successors()) {
        all.get(successor).add(index);
      }
    }
    return all;
  }

  /** An order in which each block but the first comes after one of its predecessors. */
  public static List<Integer> reversePostorder(List<Block> blocks) {
    Traverser<Integer> laterFirst =
        Traverser.forGraph(
            index -> Ordering.natural().reverse().sortedCopy(blocks.get(index).successors()));
    return ImmutableList.copyOf(laterFirst.depthFirstPostOrder(0)).reverse();
  }
}
