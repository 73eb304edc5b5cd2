package org.loops.dsl.machine;

import com.google.common.collect.Lists;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.ObjIntConsumer;
import java.util.function.UnaryOperator;

/**
 * Finds the fixpoint of an analysis over the blocks of a function, as {@code flow.Dataflow} does
 * for trees. An analysis is a lattice of mutable states, and a transfer function that takes a state
 * through the block of a given number. A block may be seen several times, and the last time with
 * the state of the fixpoint.
 *
 * @param join weakens its first state to what also holds in the second, and says whether it changed
 */
public record BlockSolver<S>(UnaryOperator<S> copy, BiPredicate<S, S> join) {
  /** The states at the two ends of each block, by its number. An unreachable block has none. */
  public record Solution<S>(Map<Integer, S> atStart, Map<Integer, S> atEnd) {}

  /** For what holds on some path. */
  public static <E> BlockSolver<Set<E>> union() {
    return new BlockSolver<>(HashSet::new, Set::addAll);
  }

  public Solution<S> forward(List<Block> blocks, S entry, ObjIntConsumer<S> transfer) {
    Map<Integer, S> atStart = new HashMap<>(Map.of(0, copy.apply(entry)));
    List<Integer> order = ControlFlow.reversePostorder(blocks);
    List<List<Integer>> edges = Lists.transform(blocks, Block::successors);
    return new Solution<>(atStart, solve(order, edges, atStart, transfer));
  }

  /** Every block starts from {@code bottom}, since a loop need not have a way out. */
  public Solution<S> backward(List<Block> blocks, S bottom, ObjIntConsumer<S> transfer) {
    Map<Integer, S> atEnd = new HashMap<>();
    List<Integer> order = Lists.reverse(ControlFlow.reversePostorder(blocks));
    order.forEach(block -> atEnd.put(block, copy.apply(bottom)));
    return new Solution<>(solve(order, ControlFlow.predecessors(blocks), atEnd, transfer), atEnd);
  }

  /** Completes the states that flow into the blocks, and gives those that flow out. */
  private Map<Integer, S> solve(
      List<Integer> order,
      List<List<Integer>> edges,
      Map<Integer, S> in,
      ObjIntConsumer<S> transfer) {
    int[] rank = new int[edges.size()];
    Arrays.fill(rank, -1);
    for (int place = 0; place < order.size(); place++) {
      rank[order.get(place)] = place;
    }
    TreeSet<Integer> pending = new TreeSet<>(Comparator.comparingInt(block -> rank[block]));
    pending.addAll(in.keySet());
    Map<Integer, S> out = new HashMap<>();
    while (!pending.isEmpty()) {
      int block = pending.pollFirst();
      S state = copy.apply(in.get(block));
      transfer.accept(state, block);
      out.put(block, state);
      for (int next : edges.get(block)) {
        if (in.containsKey(next) ? join.test(in.get(next), state) : rank[next] >= 0) {
          in.computeIfAbsent(next, first -> copy.apply(state));
          pending.add(next);
        }
      }
    }
    return out;
  }
}
