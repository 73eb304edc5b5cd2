package org.loops.dsl.lowering.vector.legality;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.loops.dsl.ir.analysis.Sum;
import org.loops.dsl.lowering.vector.graph.AccessStream;
import org.loops.dsl.lowering.vector.graph.Node;

/**
 * All that one iteration touches where the loop writes, over all runs of its segments. With {@code
 * t} from 0 to 3, the stream of {@code a[4 * t + i]} becomes three offsets in that of {@code a[i]}.
 * If {@code t} is not known, it becomes one offset that recurs with a period of 4 cells.
 */
final class Footprints {

  /** A stream's distance from its footprint: a number, plus any multiple of the period. */
  private record Shifted(
      StreamAccesses accesses, StreamAccesses footprint, int shift, long period) {}

  private final SegmentedBody body;
  private final Map<AccessStream, StreamAccesses> footprints = new LinkedHashMap<>();

  private Footprints(SegmentedBody body) {
    this.body = body;
  }

  static List<StreamAccesses> of(Iteration iteration) {
    Footprints all = new Footprints(iteration.body());
    List<StreamAccesses> written =
        iteration.streams().stream().filter(StreamAccesses::writes).toList();
    for (SegmentedBody.Visit visit : iteration.body().visits()) {
      List<Shifted> own =
          iteration.body().segments().get(visit.segment()).streams().stream()
              .filter(each -> written.stream().anyMatch(other -> other.stream.mayMeet(each.stream)))
              .map(each -> all.add(each, visit))
              .toList();
      own.stream()
          .filter(each -> each.accesses.writes())
          .forEach(stores -> own.forEach(other -> compare(stores, other)));
    }
    return List.copyOf(all.footprints.values());
  }

  private Shifted add(StreamAccesses accesses, SegmentedBody.Visit visit) {
    AccessStream stream = accesses.stream;
    Sum<Node> base = stream.base();
    long shift = 0;
    long factors = 0;
    for (Map.Entry<Node, Long> term : stream.base().terms().entrySet()) {
      if (term.getKey().reads(body.scalars())) {
        base = base.plus(Sum.term(term.getKey()).times(-term.getValue()));
        OptionalLong value = visit.value(term.getKey(), accesses.firstAccess());
        long moved = shift + value.orElse(0) * term.getValue();
        boolean isKnown =
            value.isPresent() && moved > -IterationMemory.REACH && moved < IterationMemory.REACH;
        shift = isKnown ? moved : shift;
        factors |= isKnown ? 0 : term.getKey().varies ? 1 : term.getValue();
      }
    }
    StreamAccesses footprint =
        footprints.computeIfAbsent(
            new AccessStream(stream.array(), base, stream.stride()), StreamAccesses::new);
    // Addresses wrap, so only a power of two is a period.
    footprint.include(accesses, (int) shift, Long.lowestOneBit(factors));
    return new Shifted(accesses, footprint, (int) shift, factors);
  }

  /**
   * A segment takes its streams to be apart, unless a load comes before the store that it meets.
   */
  private static void compare(Shifted stores, Shifted other) {
    if (stores.equals(other) || !stores.accesses.stream.mayMeet(other.accesses.stream)) {
      return;
    }
    boolean isKnown = (stores.period | other.period) == 0;
    if (!stores.footprint.equals(other.footprint)) {
      other.footprint.rereads |= other.accesses.rereads || stores.shift != other.shift;
    } else if (!isKnown
        || other.accesses.touched().stream()
            .anyMatch(at -> stores.accesses.stored.containsKey(at + other.shift - stores.shift))) {
      throw Refusals.access(
          other.accesses.firstAccess(),
          "this access to %s may meet a store beside it that has another index"
              .formatted(other.accesses.stream.describe()),
          "copy the cells to a `stack` array first, and work on that");
    }
  }
}
