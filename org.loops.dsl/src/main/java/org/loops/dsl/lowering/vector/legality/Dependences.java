package org.loops.dsl.lowering.vector.legality;

import static java.util.stream.Collectors.toSet;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.function.Predicate;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.term.WordRange;

/**
 * How many iterations may run at once. A block makes all its loads before its stores, so no
 * iteration may read what an earlier iteration of its block writes: {@code a[i + 4] = a[i]} allows
 * 4. A segmented block keeps no order between its iterations, so none may touch what another
 * writes.
 *
 * @param mostIterations what the distances within each stream allow
 * @param hazards the pairs of streams whose distance is known only at run time
 */
public record Dependences(int mostIterations, List<Hazard> hazards) {
  /** Two streams that may meet, of which the first is written. */
  public record Hazard(StreamAccesses written, StreamAccesses other, boolean isSegmented) {
    public boolean keepsDistance() {
      return written.stream.stride() == other.stream.stride();
    }

    /** The distances from the first base to the second at which a block of that length is wrong. */
    public WordRange unsafeDistances(int iterations) {
      if (isSegmented) {
        long reach = (iterations - 1L) * Math.abs(written.stream.stride());
        return meeting(written.touched(), other.touched()).plus(WordRange.of(-reach, reach));
      }
      WordRange forth = conflicts(written, other, iterations);
      return other.writes() ? forth.union(conflicts(other, written, iterations).negated()) : forth;
    }

    /** Whether such a block is right at a distance of 0, although that is among the unsafe ones. */
    public boolean worksInPlace(int iterations) {
      return isSegmented
          && !other.writes()
          && !other.rereads
          && shortestMeeting(written, other.touched(), iterations) >= iterations;
    }

    /**
     * Whether the loads move away from the stores, as in a decoder, and so only their start
     * matters.
     */
    public boolean outruns() {
      return !isSegmented
          && !other.writes()
          && written.stream.stride() > 0
          && other.stream.stride() > written.stream.stride();
    }

    /** How far those loads have moved when they first come after a store. */
    public int lead() {
      return other.readAfter.contains(written.stream)
          ? 0
          : Math.min(other.stream.stride(), other.touched().last() - other.touched().first() + 1);
    }

    private static WordRange meeting(NavigableSet<Integer> one, NavigableSet<Integer> other) {
      return WordRange.of((long) one.first() - other.last(), (long) one.last() - other.first());
    }

    private static WordRange conflicts(
        StreamAccesses stores, StreamAccesses later, int iterations) {
      boolean sameIteration = later.writes() || later.readAfter.contains(stores.stream);

      WordRange lag =
          WordRange.of(sameIteration ? 0 : 1, iterations - 1L)
              .times(BigInteger.valueOf(-stores.stream.stride()));
      return meeting(stores.stored.navigableKeySet(), later.touched()).plus(lag);
    }
  }

  public static Dependences of(Iteration iteration, int longestBlock) {
    int mostIterations = longestBlock;
    List<Hazard> hazards = new ArrayList<>();
    boolean isSegmented = iteration.isSegmented();
    List<StreamAccesses> streams = isSegmented ? Footprints.of(iteration) : iteration.streams();
    for (int at = 0; at < streams.size(); at++) {
      StreamAccesses one = streams.get(at);
      mostIterations =
          Math.min(
              mostIterations,
              isSegmented ? apart(one, longestBlock) : shortestFlow(one, longestBlock));
      for (StreamAccesses other : streams.subList(at + 1, streams.size())) {
        if (one.stream.mayMeet(other.stream) && (one.writes() || other.writes())) {
          if (iteration.body().hasControl()) {
            List.of(one, other).forEach(Dependences::requireExtent);
          }
          hazards.add(
              new Hazard(one.writes() ? one : other, one.writes() ? other : one, isSegmented));
        }
      }
    }
    return new Dependences(mostIterations, hazards);
  }

  /** The test before the loop must know where it is, and cannot load what a branch may skip. */
  private static void requireExtent(StreamAccesses footprint) {
    if (footprint.period != 0
        || footprint.stream.base().terms().keySet().stream().anyMatch(term -> term.readsMemory)) {
      throw Refusals.access(
          footprint.firstAccess(),
          "this access may meet another to %s, and how far it reaches is not known before the loop"
              .formatted(footprint.stream.describe()),
          "give the inner loops constant bounds, or use two arrays");
    }
  }

  private static int apart(StreamAccesses footprint, int limit) {
    int distance = shortestMeeting(footprint, footprint.touched(), limit);
    if (distance == 1) {
      String message =
          "the next iteration may touch what this writes to " + footprint.stream.describe();
      throw new Refusal(
          Refusals.carried(
              footprint.firstStore(),
              message,
              "give each iteration cells of its own, and the inner loops constant bounds"));
    }
    return distance;
  }

  /** The fewest iterations, in either direction, from a store to one of those offsets. */
  private static int shortestMeeting(StreamAccesses stores, Set<Integer> offsets, int limit) {
    long mask = stores.period - 1;
    Set<Long> places = offsets.stream().map(at -> at & mask).collect(toSet());
    for (int distance = 1; distance < limit; distance++) {
      long way = (long) distance * stores.stream.stride();
      if (stores.stored.keySet().stream()
          .anyMatch(
              at -> places.contains((at + way) & mask) || places.contains((at - way) & mask))) {
        return distance;
      }
    }
    return Integer.MAX_VALUE;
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
      StreamAccesses accesses,
      Collection<StreamAccesses> all,
      Predicate<Variable> isOwn,
      boolean hasControl) {
    boolean isLocal = accesses.stream.array().filter(isOwn.negate()).isPresent();
    if (!isLocal && !(accesses.writes() && accesses.stream.stride() == 0)) {
      return false;
    }
    for (int stored : accesses.stored.keySet()) {
      if (accesses.loaded.containsKey(stored)) {
        throw flow(accesses, stored, accesses.loaded.get(stored));
      }
    }
    if (hasControl && accesses.stream.array().isPresent()) {
      throw Refusals.access(
          accesses.firstAccess(),
          "a lane can have its own %s only if all indices into it are uniform, and all cells of one size"
              .formatted(accesses.stream.describe()),
          "index it with variables that never hold data");
    }
    boolean isAlone =
        all.stream().filter(each -> each.stream.mayMeet(accesses.stream)).count() == 1;
    boolean isOneCell = accesses.stream.array().isPresent() && accesses.stream.stride() == 0;
    if (!isOneCell || !isAlone || accesses.reads()) {
      throw Refusals.access(
          accesses.firstAccess(),
          isLocal
              ? "a vector loop needs constant indices into the arrays of a function that it calls"
              : "every iteration stores to this one place",
          "keep the value in a `reg` variable");
    }
    return true;
  }
}
