package org.loops.dsl.validator.assembly;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.graph.Traverser;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.loops.dsl.machine.CodeHints.Edge;
import org.loops.dsl.validator.execution.Position;
import org.loops.dsl.validator.execution.Unproved;

/**
 * Finds the natural loops of a function, pairs them with those of the source, and puts the blocks
 * in an order in which each loop is in one piece. Untrusted: whatever it says, a path that goes to
 * a block gets there, and no two lines share a position.
 */
final class LoopNest {
  /** The blocks that repeat the source's loop of that number. Two loops may share their header. */
  record Loop(int header, int number, BitSet blocks, Position position) {}

  private final Blocks blocks;
  private final int[] rank;
  private final List<List<Integer>> predecessors = new ArrayList<>();
  private final List<List<Loop>> around = new ArrayList<>();
  private final Map<Edge, Loop> repeated = new HashMap<>();

  LoopNest(Blocks blocks, Map<Edge, Integer> hints) {
    this.blocks = blocks;
    this.rank = new int[blocks.count()];
    for (int block = 0; block < rank.length; block++) {
      predecessors.add(new ArrayList<>());
      around.add(new ArrayList<>());
    }
    List<Integer> order =
        Lists.reverse(
            Lists.newArrayList(
                Traverser.<Integer>forGraph(this::latestFirst)
                    .depthFirstPostOrder(blocks.entry())));
    for (int index = 0; index < rank.length; index++) {
      int block = order.get(index);
      rank[block] = index;
      blocks.get(block).successors().forEach(next -> predecessors.get(next).add(block));
    }
    order.forEach(header -> findLoops(header, hints));
  }

  private List<Integer> latestFirst(int block) {
    return blocks.get(block).successors().stream().sorted(Comparator.reverseOrder()).toList();
  }

  /** An outer loop of the source has a lower number than those in it. */
  private void findLoops(int header, Map<Edge, Integer> hints) {
    NavigableMap<Integer, List<Integer>> latches = new TreeMap<>();
    for (int from : predecessors.get(header)) {
      Integer number = hints.get(new Edge(from, header));
      if (goesBack(from, header) && number != null && number >= 0) {
        latches.computeIfAbsent(number, key -> new ArrayList<>()).add(from);
      }
    }
    latches.forEach(
        (number, own) -> {
          BitSet body = body(header, Iterables.concat(latches.tailMap(number).values()));
          Loop loop = new Loop(header, number, body, position(header));
          body.stream().forEach(block -> around.get(block).add(loop));
          own.forEach(from -> repeated.put(new Edge(from, header), loop));
        });
  }

  private BitSet body(int header, Iterable<Integer> latches) {
    BitSet body = new BitSet();
    for (int block :
        Traverser.<Integer>forGraph(each -> each == header ? List.of() : predecessors.get(each))
            .breadthFirst(latches)) {
      if (rank[block] < rank[header]) {
        throw new Unproved(
            Machine.origin(blocks.get(header).lines().get(0)), "has a loop with two ways in");
      }
      body.set(block);
    }
    return body;
  }

  boolean goesBack(int from, int to) {
    return rank[to] <= rank[from];
  }

  Position position(int block) {
    List<Loop> loops = around.get(block);
    return (loops.isEmpty() ? Position.START : Iterables.getLast(loops).position())
        .child(rank[block]);
  }

  /** The loop whose next iteration starts with this edge. */
  Optional<Loop> repeatedBy(int from, int to) {
    return Optional.ofNullable(repeated.get(new Edge(from, to)));
  }

  /** The outermost loop that starts at a block, among those inside the loop of that number. */
  Optional<Loop> startingAt(int block, int outer) {
    return around.get(block).stream()
        .filter(loop -> loop.header() == block && loop.number() > outer)
        .findFirst();
  }
}
