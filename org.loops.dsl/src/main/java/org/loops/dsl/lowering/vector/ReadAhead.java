package org.loops.dsl.lowering.vector;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Type;
import org.loops.dsl.lowering.vector.Node.Op;

/**
 * Keeps vector code from faulting where the plain loop would not. A block makes loads that the
 * plain loop may never make: those of the turns after a search has ended, and the <i>guarded</i>
 * ones, which {@code &&}, {@code ||} or an inner quantified loop may skip. Each must lie within its
 * array, or in a page that the plain loop surely reads.
 *
 * <p>Offsets here count in the direction in which their stream moves.
 */
final class ReadAhead {
  /** A sure load vouches for guarded ones this near. Turns run alone where the two may part. */
  private static final int NEAR = 64;

  private final Turn turn;
  private final Optional<Search> search;
  private final List<Fence> fences = new ArrayList<>();
  private boolean startsAlone;
  private int keptTurns;

  ReadAhead(Turn turn, Optional<Search> search) {
    this.turn = turn;
    this.search = search;
    turn.streams().stream().filter(StreamAccesses::reads).forEach(this::confine);
  }

  /** What a search must stop at, until the plain loop has crossed it. */
  List<Fence> fences() {
    return fences;
  }

  /** Whether the first turn must run in the plain loop, since a fence relies on the turn before. */
  boolean startsAlone() {
    return startsAlone;
  }

  /** How many of the last turns must run in the plain loop, since no later one vouches for them. */
  int keptTurns() {
    return keptTurns;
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
    if (search.isEmpty() || stream.stride() == 0) {
      guarded.forEach(offset -> awaitLaterTurn(accesses, sure, offset));
    } else if (stream.array().isPresent()) {
      fences.add(
          new Fence.OfArray(
              stream,
              bytesOfArray(stream),
              accesses.loaded.firstKey(),
              accesses.loaded.lastKey(),
              !guarded.isEmpty()));
    } else {
      fencePages(accesses, sure, guarded);
    }
  }

  /** Turns an offset of the stream into one that counts forwards, and back. */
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
    WrappedInterval reach =
        Affine.range(accesses.stream.base(), true)
            .plus(WrappedInterval.of(accesses.loaded.firstKey(), accesses.loaded.lastKey()));
    WrappedInterval array = WrappedInterval.of(0, bytesOfArray(accesses.stream) - 1L);
    return array.union(reach).equals(array);
  }

  /** Whether it is in the page of the one before it or of the one after it. */
  private static boolean liesBetween(NavigableSet<Integer> offsets, int offset) {
    Integer before = offsets.floor(offset);
    Integer after = offsets.higher(offset);
    return before != null && after != null && after - before <= Fence.PAGE;
  }

  /** A guard that holds whatever the data are marks an end of what the plain loop can read. */
  private static void requireData(Node guard, Site load) {
    boolean readsData =
        Node.reachable(List.of(guard)).stream()
            .filter(node -> node.op.isComparison())
            .allMatch(comparison -> comparison.readsData);
    if (!readsData) {
      throw Objections.access(
          load,
          "a vector makes the load on the right of `&&` or `||` even where the left side forbids it",
          "end the domain where the loads must end");
    }
  }

  /** Every turn runs, so the sure loads of later turns enclose what this one reads ahead. */
  private void awaitLaterTurn(StreamAccesses accesses, NavigableSet<Integer> sure, int offset) {
    int stride = Math.abs(accesses.stream.stride());
    Integer before = sure.floor(offset);
    if (before == null || offset - before > NEAR || stride == 0 || stride > Fence.PAGE) {
      throw unvouched(accesses, offset);
    }
    keptTurns = Math.max(keptTurns, (offset - before + stride - 1) / stride);
  }

  private void fencePages(
      StreamAccesses accesses, NavigableSet<Integer> sure, Set<Integer> guarded) {
    AccessStream stream = accesses.stream;
    // By each byte that vouches for its page, the offsets that rely on it.
    Map<Integer, NavigableSet<Integer>> relying = new LinkedHashMap<>();
    BiConsumer<Integer, Integer> vouch =
        (anchor, offset) ->
            relying.computeIfAbsent(anchor, own -> new TreeSet<>(Set.of(own))).add(offset);
    foremost(sure).forEach(offset -> vouch.accept(offset, offset));
    NavigableSet<Integer> readUnlessDecided = new TreeSet<>();
    for (int offset : guarded) {
      NavigableSet<Integer> near = sure.subSet(offset - NEAR, true, offset + NEAR, true);
      if (!near.isEmpty()) {
        vouch.accept(near.last(), offset);
      } else if (holdsUnlessDecided(accesses.guards.get(forwards(stream, offset)))) {
        readUnlessDecided.add(offset);
        startsAlone = true;
      } else {
        throw unvouched(accesses, offset);
      }
    }
    foremost(readUnlessDecided)
        .forEach(offset -> vouch.accept(offset - Math.abs(stream.stride()), offset));
    relying.forEach(
        (anchor, offsets) ->
            fences.add(
                new Fence.OfPage(
                    stream,
                    forwards(stream, anchor),
                    offsets.last() - anchor,
                    anchor - offsets.first())));
  }

  /** The others follow one of these closely, through pages that it has been in. */
  private static Stream<Integer> foremost(NavigableSet<Integer> offsets) {
    return offsets.stream().filter(offset -> !liesBetween(offsets, offset));
  }

  /** Whether each turn that lets the search go on has made the load, as in {@code any a || b}. */
  private boolean holdsUnlessDecided(Node guard) {
    return search.flatMap(Search::missing).isEmpty()
        && conjuncts(turn.graph().not(turn.hit().orElseThrow())).containsAll(conjuncts(guard));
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
        next.left().operands.forEach(side -> open.add(turn.graph().not(side)));
      } else {
        conjuncts.add(next);
      }
    }
    return conjuncts;
  }

  private static Refusal unvouched(StreamAccesses accesses, int offset) {
    return Objections.access(
        accesses.loaded.get(forwards(accesses.stream, offset)),
        "the plain loop may skip a load from %s here, which a vector makes, and which might fault"
            .formatted(accesses.stream.describe()),
        "if every turn may read it, load it into a variable before the condition");
  }
}
