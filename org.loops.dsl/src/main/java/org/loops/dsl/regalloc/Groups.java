package org.loops.dsl.regalloc;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.function.IntPredicate;

/** Sets of values that are to share a register: a union-find over the interference graph. */
final class Groups {
  private final Interference graph;
  private final int[] parents;

  /** The members of a group form a ring. */
  private final int[] next;

  private final int[] degrees;
  private final Set<Long> knownApart = new HashSet<>();

  Groups(Interference graph) {
    this.graph = graph;
    parents = new int[graph.size()];
    Arrays.setAll(parents, value -> value);
    next = parents.clone();
    degrees = new int[graph.size()];
    Arrays.setAll(degrees, graph::degree);
  }

  int find(int value) {
    int group = value;
    while (parents[group] != group) {
      parents[group] = parents[parents[group]];
      group = parents[group];
    }
    return group;
  }

  boolean canMerge(int one, int other) {
    int smaller = degrees[find(one)] < degrees[find(other)] ? find(one) : find(other);
    int larger = smaller == find(one) ? find(other) : find(one);
    long pair = (long) smaller * parents.length + larger;
    if (smaller == larger || knownApart.contains(pair)) {
      return false;
    }
    boolean apart = anyNeighbour(smaller, group -> group == larger);
    if (apart) {
      knownApart.add(pair);
    }
    return !apart;
  }

  /** Gives the merged group. */
  int merge(int one, int other) {
    int absorbed = degrees[find(one)] < degrees[find(other)] ? find(one) : find(other);
    int group = absorbed == find(one) ? find(other) : find(one);
    parents[absorbed] = group;
    degrees[group] += degrees[absorbed];
    int after = next[group];
    next[group] = next[absorbed];
    next[absorbed] = after;
    return group;
  }

  /** Goes through the groups that this one interferes with, until one passes the test. */
  boolean anyNeighbour(int group, IntPredicate test) {
    int member = group;
    do {
      for (int index = 0; index < graph.degree(member); index++) {
        if (test.test(find(graph.neighbour(member, index)))) {
          return true;
        }
      }
      member = next[member];
    } while (member != group);
    return false;
  }
}
