package org.loops.dsl.validator.product;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.validator.execution.HeldValue;
import org.loops.dsl.validator.execution.Location;
import org.loops.dsl.validator.execution.PathPair;
import org.loops.dsl.validator.execution.Point;
import org.loops.dsl.validator.logic.ByteArrays;
import org.loops.dsl.validator.logic.Prover.Effort;

/**
 * Guesses the invariant of a loop whose two sides have one shape, as value numbering does. Of the
 * live locations that the loop changes, those stay together that held the same on entry and after
 * the last iteration. Nothing here is trusted: a wrong guess can only make the proof fail.
 */
final class EqualitySearch {
  private record Guess(Location location, Relation relation) {}

  private final Lockstep lockstep;
  private final Point.Head sourceHead;
  private final Point.Head targetHead;
  private final PathPair entry;
  private final Set<Location> proved = new HashSet<>();
  private final Map<Guess, Integer> failures = new HashMap<>();

  EqualitySearch(Lockstep lockstep, Point.Head sourceHead, Point.Head targetHead, PathPair entry) {
    this.lockstep = lockstep;
    this.sourceHead = sourceHead;
    this.targetHead = targetHead;
    this.entry = entry;
  }

  /** The locations were wrong when an iteration came back to the head. */
  CouplingInvariant weaken(CouplingInvariant old, List<Location> wrong, PathPair back) {
    Set<Location> changed = new LinkedHashSet<>(old.relations().keySet());
    changed.addAll(wrong);
    wrong.forEach(
        each -> failures.merge(new Guess(each, old.relations().get(each)), 1, Integer::sum));
    Map<Location, Relation> relations = new LinkedHashMap<>();
    List<Location> leaders = new ArrayList<>();
    for (Location location : changed) {
      if (!location.side().isSource()) {
        boolean isLive = mayFollow(location, targetHead);
        Optional<Relation.Copy> copy =
            isLive ? copy(location, leaders, back, false) : Optional.empty();
        relations.put(location, copy.isPresent() ? copy.get() : free(location, back));
        if (isLive && copy.isEmpty()) {
          leaders.add(location);
        }
      }
    }
    List<Location> unmatched = new ArrayList<>();
    List<Location> lonely = new ArrayList<>(leaders);
    for (Location location : changed) {
      if (location.side().isSource()) {
        boolean isLive = mayFollow(location, sourceHead);
        Optional<Relation.Copy> copy =
            isLive ? copy(location, leaders, back, false) : Optional.empty();
        relations.put(location, copy.isPresent() ? copy.get() : free(location, back));
        copy.ifPresent(each -> lonely.remove(each.leader()));
        if (isLive && copy.isEmpty()) {
          unmatched.add(location);
        }
      }
    }
    // Only where the compiler has written a value in another way is the prover asked.
    proved.addAll(unmatched);
    for (Location location : unmatched) {
      copy(location, lonely, back, true)
          .or(() -> copy(location, entry.target().locations(targetHead.isLive()), back, false))
          .or(() -> lowBits(location, lonely, back))
          .ifPresent(copy -> relations.put(location, copy));
    }
    // A register may hold a narrow value that another holds too, or that stays as it is.
    for (Location register : lonely) {
      if (relations.get(register) instanceof Relation.Free && !leads(register, relations)) {
        List<Location> others = new ArrayList<>(leaders);
        others.removeIf(each -> !leads(each, relations));
        others.addAll(
            entry
                .source()
                .locations(each -> !changed.contains(each) && sourceHead.isLive().test(each)));
        lowBits(register, others, back).ifPresent(copy -> relations.put(register, copy));
      }
    }
    return new CouplingInvariant(relations, new BitSet());
  }

  private static boolean mayFollow(Location location, Point.Head head) {
    return head.isLive().test(location) && !location.isUnbounded();
  }

  /** A register may have junk above a narrow value, or only as much of a word as is used. */
  private Optional<Relation.Copy> lowBits(
      Location location, List<Location> leaders, PathPair back) {
    return best(location, leaders, back, Byte.SIZE, false);
  }

  /** Whether equal terms were not enough to pair it. */
  boolean tookProof(Location location) {
    return proved.contains(location);
  }

  private static boolean leads(Location location, Map<Location, Relation> relations) {
    return relations.values().stream()
        .anyMatch(each -> each instanceof Relation.Copy copy && copy.leader().equals(location));
  }

  private Relation free(Location location, PathPair back) {
    return Relation.Free.of(location, entry, back);
  }

  private Optional<Relation.Copy> copy(
      Location location, List<Location> leaders, PathPair back, boolean byProof) {
    return best(location, leaders, back, Math.max(width(location, back), Byte.SIZE), byProof);
  }

  private static int width(Location location, PathPair state) {
    return state.get(location).map(value -> value.term().bits()).orElse(0);
  }

  /** The one of the most bits. A copy may fail once only because its leader did. */
  private Optional<Relation.Copy> best(
      Location location, List<Location> leaders, PathPair back, int narrowest, boolean byProof) {
    Relation.Copy best = null;
    for (Location leader : location.namesakesFirst(leaders)) {
      for (Relation.Copy copy : candidates(location, leader, back, narrowest)) {
        if ((best == null || copy.bits() > best.bits())
            && failures.getOrDefault(new Guess(location, copy), 0) < 2
            && agree(entry, location, copy, byProof)
            && agree(back, location, copy, byProof)) {
          best = copy;
        }
      }
    }
    return Optional.ofNullable(best);
  }

  private static List<Relation.Copy> candidates(
      Location location, Location leader, PathPair back, int narrowest) {
    int width = width(location, back);
    int leaderWidth = width(leader, back);
    if (width == 1 && leaderWidth == 1) {
      return List.of(new Relation.Copy(leader, 1, 1, false), new Relation.Copy(leader, 1, 1, true));
    }
    if (width % Byte.SIZE != 0 || leaderWidth % Byte.SIZE != 0) {
      // A bool may be the lowest bit of a register, and a spilled array is the same as before.
      boolean mayCopy =
          location.side().isSource()
              ? width == leaderWidth
                  || (width == 1 && leaderWidth > 1 && leaderWidth % Byte.SIZE == 0)
              : back.get(location).filter(value -> ByteArrays.isArray(value.term())).isPresent()
                  && back.get(location)
                      .map(HeldValue::term)
                      .equals(back.get(leader).map(HeldValue::term));
      return mayCopy ? List.of(new Relation.Copy(leader, width, width, false)) : List.of();
    }
    List<Relation.Copy> copies = new ArrayList<>();
    for (int bits = Math.min(width, leaderWidth); bits >= narrowest; bits /= 2) {
      copies.add(new Relation.Copy(leader, bits, width, false));
    }
    return copies;
  }

  private boolean agree(PathPair state, Location location, Relation.Copy copy, boolean byProof) {
    Agreement agreement = new Agreement(state, location, copy);
    return byProof
        ? agreement.holds(
            (mine, wanted) -> lockstep.isSame(state.guard(), mine, wanted, Effort.GUESS))
        : agreement.isEvident(lockstep.logic());
  }
}
