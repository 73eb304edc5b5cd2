package org.loops.dsl.lowering.vector.legality;

import com.google.common.primitives.Ints;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableSet;
import java.util.function.Predicate;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.term.WordRange;

/**
 * How many iterations may run at once. A block makes all its loads before its stores, so no
 * iteration may read what an earlier iteration of its block writes: {@code a[i + 4] = a[i]} allows
 * 4.
 *
 * @param mostIterations what the distances within each stream, and the sizes of the arrays, allow
 * @param hazards the pairs of streams whose distance is known only at run time
 */
public record Dependences(int mostIterations, List<Hazard> hazards) {
  /** Two streams that may meet, of which the first is written. */
  public record Hazard(StreamAccesses written, StreamAccesses other) {
    public boolean keepsDistance() {
      return written.stream.stride() == other.stream.stride();
    }

    /** The distances from the first base to the second at which a block of that length is wrong. */
    public WordRange unsafeDistances(int iterations) {
      WordRange forth = conflicts(written, other, iterations);
      return other.writes() ? forth.union(conflicts(other, written, iterations).negated()) : forth;
    }

    private static WordRange conflicts(
        StreamAccesses stores, StreamAccesses later, int iterations) {
      boolean sameIteration = later.writes() || later.readAfter.contains(stores.stream);
      NavigableSet<Integer> touched = later.touched();
      WordRange meeting =
          WordRange.of(
              (long) stores.stored.firstKey() - touched.last(),
              (long) stores.stored.lastKey() - touched.first());
      WordRange lag =
          WordRange.of(sameIteration ? 0 : 1, iterations - 1L)
              .times(BigInteger.valueOf(-stores.stream.stride()));
      return meeting.plus(lag);
    }
  }

  public static Dependences of(Iteration iteration, int longestBlock) {
    int mostIterations = longestBlock;
    List<Hazard> hazards = new ArrayList<>();
    List<StreamAccesses> streams = iteration.streams();
    for (int at = 0; at < streams.size(); at++) {
      StreamAccesses one = streams.get(at);
      mostIterations =
          Ints.min(mostIterations, shortestFlow(one, longestBlock), iterationsInArray(one));
      for (StreamAccesses other : streams.subList(at + 1, streams.size())) {
        if (one.stream.mayMeet(other.stream) && (one.writes() || other.writes())) {
          hazards.add(new Hazard(one.writes() ? one : other, one.writes() ? other : one));
        }
      }
    }
    return new Dependences(mostIterations, hazards);
  }

  private static int iterationsInArray(StreamAccesses accesses) {
    int stride = Math.abs(accesses.stream.stride());
    return stride == 0 || accesses.stream.array().isEmpty()
        ? Integer.MAX_VALUE
        : (accesses.stream.arrayBytes() - 1) / stride + 1;
  }

  /** The fewest iterations from a store to a load of the same byte. */
  private static int shortestFlow(StreamAccesses accesses, int limit) {
    int stride = accesses.stream.stride();
    for (int distance = 1; distance < limit; distance++) {
      for (int stored : accesses.stored.keySet()) {
        Site load = accesses.loaded.get(stored - distance * stride);
        if (load != null && distance == 1) {
          throw flow(accesses, stored, load);
        } else if (load != null) {
          return distance;
        }
      }
    }
    return Integer.MAX_VALUE;
  }

  private static Refusal flow(StreamAccesses accesses, int stored, Site load) {
    String cure =
        accesses.stream.stride() == 0
            ? "accumulate in a `reg` variable, and store that after the loop"
            : "write the results to another array";
    String message = "the next iteration reads what this writes to " + accesses.stream.describe();
    Site store = accesses.storeSites.get(stored);
    return new Refusal(
        Refusals.carried(store, message, cure).label(load.span(), "it is read here"));
  }

  /**
   * Whether the stream is private cells that each iteration writes before it reads them, and that
   * so need no memory. Refuses any other store that does not move.
   */
  static boolean isScratch(
      StreamAccesses accesses, Collection<StreamAccesses> all, Predicate<Variable> isOwn) {
    boolean isLocal = accesses.stream.array().filter(isOwn.negate()).isPresent();
    if (!isLocal && !(accesses.writes() && accesses.stream.stride() == 0)) {
      return false;
    }
    for (int stored : accesses.stored.keySet()) {
      if (accesses.loaded.containsKey(stored)) {
        throw flow(accesses, stored, accesses.loaded.get(stored));
      }
    }
    boolean isAlone =
        all.stream().filter(each -> each.stream.mayMeet(accesses.stream)).count() == 1;
    boolean isOneCell = accesses.stream.array().isPresent() && accesses.stream.stride() == 0;
    if (!isOneCell || !isAlone || accesses.reads()) {
      Site site =
          accesses.writes() ? accesses.firstStore() : accesses.loaded.firstEntry().getValue();
      throw Refusals.access(
          site,
          isLocal
              ? "a vector loop needs constant indices into the arrays of a function that it calls"
              : "every iteration stores to this one place",
          "keep the value in a `reg` variable");
    }
    return true;
  }
}
