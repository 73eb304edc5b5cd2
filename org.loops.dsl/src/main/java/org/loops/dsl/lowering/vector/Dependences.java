package org.loops.dsl.lowering.vector;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableSet;
import java.util.function.Predicate;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/**
 * How many turns may run at once. A block makes all its loads before its stores, so no turn may
 * read what an earlier turn of its block writes.
 *
 * @param mostTurns what the distances within each stream, and the sizes of the arrays, allow
 * @param hazards the pairs of streams whose distance is known only at run time
 */
record Dependences(int mostTurns, List<Hazard> hazards) {
  /** Two streams that may meet, of which the first is written. */
  record Hazard(Traffic written, Traffic other) {
    boolean keepsDistance() {
      return written.stream.stride() == other.stream.stride();
    }

    /** The distances from the first base to the second that so many turns cannot bear. */
    WrappedInterval unsafeDistances(int turns) {
      WrappedInterval forth = spoiled(written, other, turns);
      return other.writes() ? forth.union(spoiled(other, written, turns).negated()) : forth;
    }

    private static WrappedInterval spoiled(Traffic stores, Traffic later, int turns) {
      boolean sameTurn = later.writes() || later.readAfter.contains(stores.stream);
      NavigableSet<Integer> touched = later.touched();
      WrappedInterval meeting =
          WrappedInterval.of(
              (long) stores.stored.firstKey() - touched.last(),
              (long) stores.stored.lastKey() - touched.first());
      WrappedInterval lag =
          WrappedInterval.of(sameTurn ? 0 : 1, turns - 1L)
              .times(BigInteger.valueOf(-stores.stream.stride()));
      return meeting.plus(lag);
    }
  }

  static Dependences of(Turn turn) {
    int mostTurns = Integer.MAX_VALUE;
    List<Hazard> hazards = new ArrayList<>();
    List<Traffic> streams = turn.streams();
    for (int at = 0; at < streams.size(); at++) {
      Traffic one = streams.get(at);
      mostTurns = Math.min(mostTurns, Math.min(shortestFlow(one), turnsInArray(one)));
      for (Traffic other : streams.subList(at + 1, streams.size())) {
        if (one.stream.mayMeet(other.stream) && (one.writes() || other.writes())) {
          hazards.add(
              one.writes()
                  ? new Hazard(one, other)
                  : new Hazard(/* written= */ other, /* other= */ one));
        }
      }
    }
    return new Dependences(mostTurns, hazards);
  }

  private static int turnsInArray(Traffic traffic) {
    int stride = Math.abs(traffic.stream.stride());
    return traffic
        .stream
        .array()
        .filter(array -> stride != 0)
        .map(array -> (((Type.Array) array.type()).bytes() - 1) / stride + 1)
        .orElse(Integer.MAX_VALUE);
  }

  /** The fewest turns from a store to a load of the same byte. */
  private static int shortestFlow(Traffic traffic) {
    int stride = traffic.stream.stride();
    for (int distance = 1; distance < BlockShape.MOST_TURNS; distance++) {
      for (int stored : traffic.stored.keySet()) {
        Site load = traffic.loaded.get(stored - distance * stride);
        if (load != null && distance == 1) {
          throw flow(traffic, stored, load);
        }
        if (load != null) {
          return distance;
        }
      }
    }
    return Integer.MAX_VALUE;
  }

  private static Refusal flow(Traffic traffic, int stored, Site load) {
    return new Refusal(
        Objections.carried(
                traffic.storeSites.get(stored),
                "the next turn reads what this writes to " + traffic.stream.describe())
            .label(load.span(), "it is read here")
            .cure(
                traffic.stream.stride() == 0
                    ? "accumulate in a `reg` variable, and store that after the loop"
                    : "write the results to another array"));
  }

  /**
   * Whether the stream is cells that each turn writes afresh before it reads them, which vectors
   * can stand for. Refuses any other store that does not move.
   */
  static boolean isScratch(Traffic traffic, Collection<Traffic> all, Predicate<Variable> isOwn) {
    boolean isLocal = traffic.stream.array().filter(isOwn.negate()).isPresent();
    if (!isLocal && !(traffic.writes() && traffic.stream.stride() == 0)) {
      return false;
    }
    for (int stored : traffic.stored.keySet()) {
      if (traffic.loaded.containsKey(stored)) {
        throw flow(traffic, stored, traffic.loaded.get(stored));
      }
    }
    boolean isAlone = all.stream().filter(each -> each.stream.mayMeet(traffic.stream)).count() == 1;
    if (traffic.stream.array().isEmpty()
        || !isAlone
        || traffic.reads()
        || traffic.stream.stride() != 0) {
      Site site = traffic.writes() ? traffic.firstStore() : traffic.loaded.firstEntry().getValue();
      throw Objections.access(
          site,
          isLocal
              ? "a vector loop needs constant indices into the arrays of a function that it calls"
              : "every turn stores to this one place",
          "keep the value in a `reg` variable");
    }
    return true;
  }

  static void requireConstantTables(TurnMemory memory, Predicate<Variable> isOwn) {
    memory
        .tables()
        .forEach(
            (stream, site) -> {
              Variable table = stream.array().orElseThrow();
              if (!isOwn.test(table)
                  || memory.traffic().stream()
                      .anyMatch(each -> each.writes() && each.stream.mayMeet(stream))) {
                throw Objections.access(
                    site,
                    "`%s` is read at an index that is data, but is no constant table: the loop writes it"
                        .formatted(table),
                    "fill the table before the loop");
              }
            });
  }
}
