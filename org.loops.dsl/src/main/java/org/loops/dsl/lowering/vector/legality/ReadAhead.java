package org.loops.dsl.lowering.vector.legality;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Type;
import org.loops.dsl.lowering.vector.graph.AccessStream;
import org.loops.dsl.lowering.vector.graph.Affine;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.graph.Node.Op;
import org.loops.dsl.term.WordRange;

/**
 * Keeps vector code from faulting where the plain loop would not. A block makes loads that the
 * plain loop may never make: those of the iterations after a search has ended, and the
 * <i>guarded</i> ones, which {@code &&}, {@code ||} or an inner quantified loop may skip. Each must
 * lie within its array, or in a page that the plain loop surely reads.
 *
 * <p>Offsets here count in the direction in which their stream moves.
 */
public final class ReadAhead {
  /**
   * A sure load vouches for guarded ones this near. Iterations run alone where the two may part.
   */
  private static final int NEAR = 64;

  private final Iteration iteration;
  private final List<ReadBoundary> boundaries = new ArrayList<>();
  private boolean peelsFirst;
  private int peeledLast;

  public ReadAhead(Iteration iteration) {
    this.iteration = iteration;
    iteration.streams().stream().filter(StreamAccesses::reads).forEach(this::confine);
  }

  /** What a search must stop at, until the plain loop has crossed it. */
  public List<ReadBoundary> boundaries() {
    return boundaries;
  }

  /**
   * Whether the first iteration must run in the plain loop, since a boundary relies on the
   * iteration before.
   */
  public boolean peelsFirst() {
    return peelsFirst;
  }

  /**
   * How many of the last iterations must run in the plain loop, since no later one vouches for
   * them.
   */
  public int peeledLast() {
    return peeledLast;
  }

  private void confine(StreamAccesses accesses) {
    AccessStream stream = accesses.stream;
    boolean isWithinArray = isWithinArray(accesses);
    if (!(isWithinArray && stream.base().terms().isEmpty())) {
      accesses.guards.forEach((offset, guard) -> requireData(guard, accesses.loaded.get(offset)));
    }
    if (isWithinArray) {
      return;
    }
    NavigableSet<Integer> sure = new TreeSet<>();
    NavigableSet<Integer> guarded = new TreeSet<>();
    for (int offset : accesses.loaded.keySet()) {
      (accesses.guards.containsKey(offset) ? guarded : sure).add(forwards(stream, offset));
    }
    guarded.removeIf(offset -> liesBetween(sure, offset));
    if (iteration.search().isEmpty() || stream.stride() == 0) {
      guarded.forEach(offset -> awaitLaterIteration(accesses, sure, offset));
    } else if (stream.array().isPresent()) {
      boundaries.add(
          new ReadBoundary.OfArray(
              stream,
              bytesOfArray(stream),
              accesses.loaded.firstKey(),
              accesses.loaded.lastKey(),
              !guarded.isEmpty()));
    } else {
      confineToPages(accesses, sure, guarded);
    }
  }

  /** Converts an offset of the stream into one that counts forwards, and back. */
  private static int forwards(AccessStream stream, int offset) {
    return stream.stride() < 0 ? -offset : offset;
  }

  private static int bytesOfArray(AccessStream stream) {
    return ((Type.Array) stream.array().orElseThrow().type()).bytes();
  }

  private static boolean isWithinArray(StreamAccesses accesses) {
    if (accesses.stream.array().isEmpty()) {
      return false;
    }
    WordRange reach =
        Affine.range(accesses.stream.base(), true)
            .plus(WordRange.of(accesses.loaded.firstKey(), accesses.loaded.lastKey()));
    WordRange array = WordRange.of(0, bytesOfArray(accesses.stream) - 1L);
    return array.union(reach).equals(array);
  }

  /** Whether it is in the page of the one before it or of the one after it. */
  private static boolean liesBetween(NavigableSet<Integer> offsets, int offset) {
    Integer before = offsets.floor(offset);
    Integer after = offsets.higher(offset);
    return before != null && after != null && after - before <= ReadBoundary.PAGE;
  }

  /** A guard that holds whatever the data are marks an end of what the plain loop can read. */
  private static void requireData(Node guard, Site load) {
    boolean readsData =
        Node.reachable(List.of(guard)).stream()
            .filter(node -> node.op.isComparison())
            .allMatch(comparison -> comparison.readsData);
    if (!readsData) {
      throw Refusals.access(
          load,
          "a vector makes the load on the right of `&&` or `||` even where the left side forbids it",
          "end the domain where the loads must end");
    }
  }

  /**
   * Every iteration runs, so the sure loads of later iterations enclose what this one reads ahead.
   */
  private void awaitLaterIteration(
      StreamAccesses accesses, NavigableSet<Integer> sure, int offset) {
    int stride = Math.abs(accesses.stream.stride());
    Integer before = sure.floor(offset);
    if (before == null || offset - before > NEAR || stride == 0 || stride > ReadBoundary.PAGE) {
      throw mayFault(accesses, offset);
    }
    peeledLast = Math.max(peeledLast, (offset - before + stride - 1) / stride);
  }

  private void confineToPages(
      StreamAccesses accesses, NavigableSet<Integer> sure, Set<Integer> guarded) {
    AccessStream stream = accesses.stream;
    // By each byte that vouches for its page, the offsets that rely on it.
    Map<Integer, NavigableSet<Integer>> relying = new LinkedHashMap<>();
    BiConsumer<Integer, Integer> anchorTo =
        (anchor, offset) ->
            relying.computeIfAbsent(anchor, own -> new TreeSet<>(Set.of(own))).add(offset);
    foremost(sure).forEach(offset -> anchorTo.accept(offset, offset));
    NavigableSet<Integer> readUnlessDecided = new TreeSet<>();
    for (int offset : guarded) {
      NavigableSet<Integer> near = sure.subSet(offset - NEAR, true, offset + NEAR, true);
      if (!near.isEmpty()) {
        anchorTo.accept(near.last(), offset);
      } else if (holdsUnlessDecided(accesses.guards.get(forwards(stream, offset)))) {
        readUnlessDecided.add(offset);
        peelsFirst = true;
      } else {
        throw mayFault(accesses, offset);
      }
    }
    foremost(readUnlessDecided)
        .forEach(offset -> anchorTo.accept(offset - Math.abs(stream.stride()), offset));
    relying.forEach(
        (anchor, offsets) ->
            boundaries.add(
                new ReadBoundary.OfPage(
                    stream,
                    forwards(stream, anchor),
                    offsets.last() - anchor,
                    anchor - offsets.first())));
  }

  /** The others follow one of these closely, through pages that it has been in. */
  private static Stream<Integer> foremost(NavigableSet<Integer> offsets) {
    return offsets.stream().filter(offset -> !liesBetween(offsets, offset));
  }

  /**
   * Whether each iteration that lets the search go on has made the load, as in {@code any a || b}.
   */
  private boolean holdsUnlessDecided(Node guard) {
    return iteration.search().flatMap(Search::missing).isEmpty()
        && conjuncts(iteration.graph().not(iteration.hit().orElseThrow()))
            .containsAll(conjuncts(guard));
  }

  /** The conditions of which this one is the conjunction. */
  private Set<Node> conjuncts(Node condition) {
    Set<Node> seen = new HashSet<>();
    Set<Node> conjuncts = new HashSet<>();
    Deque<Node> open = new ArrayDeque<>(List.of(condition));
    while (!open.isEmpty()) {
      Node next = open.pop();
      if (!seen.add(next)) {
        continue;
      }
      if (next.op == Op.AND) {
        open.addAll(next.operands);
      } else if (next.isNegation() && next.left().op == Op.OR) {
        next.left().operands.forEach(side -> open.add(iteration.graph().not(side)));
      } else {
        conjuncts.add(next);
      }
    }
    return conjuncts;
  }

  private static Refusal mayFault(StreamAccesses accesses, int offset) {
    return Refusals.access(
        accesses.loaded.get(forwards(accesses.stream, offset)),
        "the plain loop may skip a load from %s here, which a vector makes, and which might fault"
            .formatted(accesses.stream.describe()),
        "if every iteration may read it, load it into a variable before the condition");
  }
}
