package org.loops.dsl.validator.product;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.execution.HeldValue;
import org.loops.dsl.validator.execution.Location;
import org.loops.dsl.validator.execution.PathPair;
import org.loops.dsl.validator.execution.Point;
import org.loops.dsl.validator.execution.Unproved;
import org.loops.dsl.validator.logic.ByteArrays;
import org.loops.dsl.validator.logic.Logic;
import org.loops.dsl.validator.logic.Prover.Effort;

/**
 * Guesses the invariant of a loop. It starts from "nothing changes", and gives each location that
 * breaks its relation the first other one that held on entry and after the last iteration. Nothing
 * here is trusted: a wrong guess can only make the proof fail.
 */
final class InvariantSearch {
  private record Guess(Location location, Relation relation) {}

  private final Lockstep lockstep;
  private final Logic logic;
  private final Point.Head head;
  private final Optional<Location> position;
  private final PathPair entry;

  private final Set<Guess> failed = new HashSet<>();

  private Map<Location, Relation> relations = Map.of();
  private PathPair back;

  InvariantSearch(Lockstep lockstep, Point.Head sourceHead, Point.Head head, PathPair entry) {

    this.position = sourceHead.counter();
    this.lockstep = lockstep;
    this.logic = lockstep.logic();
    this.head = head;
    this.entry = entry;
    this.back = entry;
  }

  /** The locations were wrong after an iteration from {@code start} to {@code end}. */
  CouplingInvariant weaken(
      CouplingInvariant old, List<Location> allWrong, PathPair start, PathPair end) {
    back = end;
    relations = new LinkedHashMap<>(old.relations());
    // Two copies of one variable that differ may do so only for another wrong guess.
    List<Location> guessed = allWrong.stream().filter(each -> !followsTwin(each)).toList();
    List<Location> wrong = guessed.isEmpty() ? allWrong : guessed;
    for (Location location : wrong) {
      Relation relation = relations.remove(location);
      // A copy may have been wrong only because its leader was.
      boolean isExcused =
          relation instanceof Relation.Copy copy
              && wrong.contains(copy.leader())
              && old.relations().containsKey(copy.leader());
      if (relation != null && !isExcused && !failed.add(new Guess(location, relation))) {
        throw new Unproved(head.origin(), "keeps no relation to the source in this loop");
      }
    }
    List<Location> unmatched = new ArrayList<>();
    for (Location location : wrong) {
      // A checkpoint says all that there is to say of a loop of blocks.
      if (location.isUnbounded() || head.checkpoint().isPresent()) {
        relations.put(location, Relation.Free.of(location, entry, back));
        continue;
      }
      Optional<Relation> counter = counter(location, start);
      boolean counts = counter.isPresent() && position.equals(Optional.of(location));
      boolean mayFollow =
          location.side().isSource() ? !counts : isUsed(location) && counter.isEmpty();
      Optional<Relation> copy = mayFollow ? copy(location, leaders(), false) : Optional.empty();
      if (copy.isEmpty() && location.side().isSource() && !counts) {
        unmatched.add(location);
      }
      relations.put(
          location,
          copy.or(() -> counter).orElseGet(() -> Relation.Free.of(location, entry, back)));
    }
    pairByProof(unmatched);
    findLatches();
    return new CouplingInvariant(relations, new BitSet());
  }

  private boolean isUsed(Location location) {
    return !location.side().isSource() && head.isLive().test(location);
  }

  /** The target's live locations come first, and then those of the source. */
  private List<Location> leaders() {
    List<Location> leaders = new ArrayList<>();
    relations.forEach(
        (location, relation) -> {
          if (!(relation instanceof Relation.Copy copy && copy.bits() == copy.width())
              && !(relation instanceof Relation.Latch)
              && isUsed(location)) {
            leaders.add(location);
          }
        });

    Set<Location> led = led();
    leaders.sort(Comparator.comparing(led::contains));
    return leaders;
  }

  private Set<Location> led() {
    Set<Location> led = new HashSet<>();
    relations.forEach(
        (location, relation) -> {
          if (location.side().isSource()
              && relation instanceof Relation.Copy copy
              && entry.get(location).isPresent()) {
            led.add(copy.leader());
          }
        });
    return led;
  }

  /** The target's values that no equal term was found for are worth the prover's time. */
  private void pairByProof(List<Location> unmatched) {
    for (Location location : unmatched) {
      Set<Location> led = led();
      List<Location> lonely =
          leaders().stream()
              .filter(each -> !led.contains(each))
              .filter(
                  each ->
                      !(relations.get(each) instanceof Relation.Counter)
                          || !(relations.get(location) instanceof Relation.Counter))
              .toList();
      copy(location, lonely, true).ifPresent(relation -> relations.put(location, relation));
    }
  }

  private boolean followsTwin(Location location) {
    return relations.get(location) instanceof Relation.Copy copy && isTwin(location, copy.leader());
  }

  private static boolean isTwin(Location one, Location other) {
    return one.key().equals(other.key());
  }

  private Optional<Relation> copy(Location location, List<Location> leaders, boolean byProof) {
    Optional<HeldValue> last = back.get(location);
    if (last.isEmpty() || (ByteArrays.isArray(last.get().term()) && !location.side().isSource())) {
      return Optional.empty();
    }
    int width = last.get().term().bits();
    List<Location> twinFirst = location.namesakesFirst(leaders);
    // What has no value yet would agree with anything.
    twinFirst.removeIf(
        each ->
            follows(each, location) || (entry.get(location).isEmpty() && !isTwin(each, location)));
    for (Location leader : twinFirst) {
      int leaderWidth = back.get(leader).map(value -> value.term().bits()).orElse(0);
      for (Relation.Copy copy : candidates(location, leader, width, leaderWidth)) {
        if (!failed.contains(new Guess(location, copy))
            && agree(entry, location, copy, byProof)
            && agree(back, location, copy, byProof)) {
          return Optional.of(copy);
        }
      }
    }
    return Optional.empty();
  }

  /** Whether one is the other, or takes its value from it in any number of steps. */
  private boolean follows(Location one, Location other) {
    Relation relation = relations.get(one);
    return one.equals(other)
        || (relation instanceof Relation.Copy copy && follows(copy.leader(), other))
        || (relation instanceof Relation.Latch latch && follows(latch.leader(), other));
  }

  private List<Relation.Copy> candidates(
      Location location, Location leader, int width, int leaderWidth) {
    List<Relation.Copy> copies = new ArrayList<>();
    if (width == 1 && leaderWidth == 1) {
      return List.of(new Relation.Copy(leader, 1, 1, false), new Relation.Copy(leader, 1, 1, true));
    }

    if (width % 8 != 0 || leaderWidth % 8 != 0) {
      // A carry of the program may wait in the lowest bit of a word.
      boolean isSaved =
          width == 1
              && leaderWidth > 1
              && location.side().isSource()
              && location.key() instanceof Variable;
      return width == leaderWidth || isSaved
          ? List.of(new Relation.Copy(leader, width, width, false))
          : List.of();
    }
    // Two registers may hold one narrow value, each with junk of its own above it.
    int narrowest = location.side().isSource() ? width : 8;
    for (int bits = Math.min(width, leaderWidth); bits >= narrowest; bits /= 2) {
      copies.add(new Relation.Copy(leader, bits, width, false));
    }
    return copies;
  }

  private boolean agree(PathPair state, Location location, Relation.Copy copy, boolean byProof) {
    Agreement agreement = new Agreement(state, location, copy);
    return byProof
        ? agreement.holds(
            (mine, wanted) ->
                mine.bytes() == wanted.bytes()
                    && lockstep.isSame(state.guard(), mine, wanted, Effort.GUESS))
        : agreement.isEvident(logic);
  }

  private Optional<Relation> counter(Location location, PathPair start) {

    Optional<HeldValue> before = start.get(location);
    Optional<HeldValue> after = back.get(location);
    if (before.isEmpty()
        || after.isEmpty()
        || before.get().term().bits() % 8 != 0
        || before.get().term().bits() != after.get().term().bits()) {
      return Optional.empty();
    }
    OptionalLong step = logic.distance(after.get().term(), before.get().term());
    return step.isPresent()
            && step.getAsLong() != 0
            && entry.get(location).isPresent()
            && failed.stream()
                .noneMatch(
                    each ->
                        each.location().equals(location)
                            && each.relation() instanceof Relation.Counter)
        ? Optional.of(new Relation.Counter(step.getAsLong()))
        : Optional.empty();
  }

  private void findLatches() {
    List<Location> free =
        List.copyOf(Maps.filterValues(relations, Relation.Free.class::isInstance).keySet());
    Set<Location> led = led();
    for (Location condition : free) {
      if (condition.side().isSource()
          && head.checkpoint().isEmpty()
          && entry.get(condition).filter(value -> value.term().equals(Term.FALSE)).isPresent()) {
        free.stream()
            .filter(word -> isUsed(word) && !led.contains(word))
            .forEach(word -> latch(word, condition));
      }
    }
  }

  /** A word that takes the answer of a quantifier, once an element has decided it. */
  private void latch(Location word, Location condition) {
    Optional<HeldValue> first = entry.get(word).filter(value -> value.term().bits() % 8 == 0);
    Optional<HeldValue> last = back.get(word);
    Optional<HeldValue> holds = back.get(condition);
    if (first.isEmpty() || last.isEmpty() || holds.isEmpty()) {
      return;
    }
    for (long constant = 0; constant <= 1; constant++) {
      Relation latch = new Relation.Latch(condition, constant);
      Term expected =
          holds
              .get()
              .term()
              .select(Term.constant(constant, first.get().term().bits()), first.get().term());
      if (!failed.contains(new Guess(word, latch))
          && lockstep.isSame(back.guard(), HeldValue.of(expected), last.get(), Effort.GUESS)) {
        relations.put(word, latch);
        return;
      }
    }
  }
}
