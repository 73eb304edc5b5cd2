package org.loops.dsl.lowering.vector.plan;

import java.util.ArrayList;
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
import org.loops.dsl.ir.Variable;
import org.loops.dsl.lowering.vector.graph.AccessStream;
import org.loops.dsl.lowering.vector.graph.Affine;
import org.loops.dsl.lowering.vector.graph.Graph;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.legality.Iteration;
import org.loops.dsl.lowering.vector.legality.Refusals;
import org.loops.dsl.lowering.vector.legality.Search;
import org.loops.dsl.lowering.vector.legality.StreamAccesses;
import org.loops.dsl.lowering.vector.legality.Traversal;
import org.loops.dsl.term.WordRange;

/**
 * Keeps vector code from faulting where the plain loop would not. A block loads for the iterations
 * after a search has ended, and makes the <i>guarded</i> loads that {@code &&}, {@code ||} or an
 * inner quantified loop may skip. Each must lie in its array, or in a page that is sure to be read.
 *
 * <p>In {@code [p + i] == 13 && [p + i + 1] == 10}, the first load is <i>sure</i>, and is the
 * <i>anchor</i> of the second: blocks stop one byte before the end of the anchor's page. Offsets
 * here count in the direction in which their stream moves.
 */
public final class ReadAhead {
  /** How far a guarded load may lie from its anchor. */
  private static final int NEAR = 64;

  /**
   * What vector code must leave to the plain loop.
   *
   * @param peeledLast how many of the last iterations it runs
   * @param restores whether one of those follows the vector code with no branch between. An
   *     iteration that sets a variable in memory repairs it if a misspeculated store has hit it
   * @param boundaries where the blocks of a search must stop
   * @param peelsFirst whether it runs the first iteration, whose loads a boundary relies on
   */
  public record Limits(
      int peeledLast, boolean restores, List<ReadBoundary> boundaries, boolean peelsFirst) {
    public boolean hasChunks() {
      return boundaries.stream().anyMatch(ReadBoundary::isCrossed);
    }
  }

  private final Iteration iteration;
  private final List<ReadBoundary> boundaries = new ArrayList<>();
  private boolean peelsFirst;
  private int peeledLast;

  private ReadAhead(Iteration iteration) {
    this.iteration = iteration;
  }

  /** The {@code liveOut} variables are read by later code, and only the plain loop sets them. */
  public static Limits limits(Iteration iteration, Traversal traversal, List<Variable> liveOut) {
    ReadAhead reads = new ReadAhead(iteration);
    iteration.streams().stream().filter(StreamAccesses::reads).forEach(reads::confine);
    // In one chunk, a search of all values of a word has more iterations than it can count.
    boolean mayOverflow =
        traversal.inclusive()
            && traversal.iterations().isEmpty()
            && reads.boundaries.stream().noneMatch(ReadBoundary::isCrossed);
    boolean keepsLast =
        iteration.search().isPresent()
            ? iteration.isImpureSearch() || mayOverflow
            : iteration.isLastIterationSeen() || !liveOut.isEmpty();
    boolean restores = iteration.stores() && liveOut.stream().anyMatch(Traversal::isInMemory);
    int last = Math.max(reads.peeledLast, restores ? 2 : keepsLast ? 1 : 0);
    return new Limits(last, restores, reads.boundaries, reads.peelsFirst);
  }

  private void confine(StreamAccesses accesses) {
    AccessStream stream = accesses.stream;
    boolean isWithinArray = isWithinArray(accesses);
    if (!(isWithinArray && (stream.base().terms().isEmpty() || !iteration.filters().isEmpty()))) {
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
      int lowest = accesses.loaded.firstKey();
      int highest = accesses.loaded.lastKey();
      boundaries.add(new ReadBoundary.OfArray(stream, lowest, highest, !guarded.isEmpty()));
    } else {
      confineToPages(accesses, sure, guarded);
    }
  }

  /** Converts an offset of the stream into one that counts forwards, and back. */
  private static int forwards(AccessStream stream, int offset) {
    return stream.stride() < 0 ? -offset : offset;
  }

  private static boolean isWithinArray(StreamAccesses accesses) {
    if (accesses.stream.array().isEmpty()) {
      return false;
    }
    WordRange reach =
        Affine.range(accesses.stream.base(), true)
            .plus(WordRange.of(accesses.loaded.firstKey(), accesses.loaded.lastKey()));
    WordRange array = WordRange.of(0, accesses.stream.arrayBytes() - 1L);
    return array.union(reach).equals(array);
  }

  /** Whether it must share a page with one of its two neighbours. */
  private static boolean liesBetween(NavigableSet<Integer> offsets, int offset) {
    Integer before = offsets.floor(offset);
    Integer after = offsets.higher(offset);
    return before != null && after != null && after - before <= ReadBoundary.PAGE;
  }

  /** A guard such as {@code i < n}, which tests no data, may mark the end of readable memory. */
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

  /** Every iteration runs, so later sure loads enclose what this one reads ahead. */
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
    // By anchor, the offsets that rely on its page.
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
    for (int anchor : relying.keySet()) {
      int ahead = relying.get(anchor).last() - anchor;
      int behind = anchor - relying.get(anchor).first();
      boundaries.add(new ReadBoundary.OfPage(stream, forwards(stream, anchor), ahead, behind));
    }
  }

  /** The leading offsets. Any other stays in pages that one of these has already read. */
  private static Stream<Integer> foremost(NavigableSet<Integer> offsets) {
    return offsets.stream().filter(offset -> !liesBetween(offsets, offset));
  }

  /** Whether only the deciding iteration can skip the load, as in {@code any a || b}. */
  private boolean holdsUnlessDecided(Node guard) {
    Graph graph = iteration.graph();
    return iteration.search().flatMap(Search::missing).isEmpty()
        && graph
            .conjuncts(graph.not(iteration.hit().orElseThrow()))
            .containsAll(graph.conjuncts(guard));
  }

  private static Refusal mayFault(StreamAccesses accesses, int offset) {
    return Refusals.access(
        accesses.loaded.get(forwards(accesses.stream, offset)),
        "the plain loop may skip a load from %s here, which a vector makes, and which might fault"
            .formatted(accesses.stream.describe()),
        "if every iteration may read it, load it into a variable before the condition");
  }
}
