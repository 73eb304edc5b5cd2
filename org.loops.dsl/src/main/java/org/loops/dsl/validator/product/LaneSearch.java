package org.loops.dsl.validator.product;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.execution.HeldValue;
import org.loops.dsl.validator.execution.Location;
import org.loops.dsl.validator.execution.Path;
import org.loops.dsl.validator.execution.PathPair;
import org.loops.dsl.validator.execution.Point;
import org.loops.dsl.validator.execution.Unproved;
import org.loops.dsl.validator.logic.ByteArrays;
import org.loops.dsl.validator.logic.Logic;
import org.loops.dsl.validator.logic.Sample;

/**
 * Guesses the invariant of an inner loop of an {@link Interleaving}. What the lanes share follows
 * from the block's checkpoint, and a private word is where {@link LanePlaces} finds it among the
 * target's vectors. The lanes agree in their counters, so those of the first are left to an {@link
 * InvariantSearch}. Not trusted, except that each derivation is a function of the state.
 */
final class LaneSearch {
  /** A location that has been wrong so often may hold anything. */
  private static final int PATIENCE = 4;

  private final Logic logic;
  private final Interleaving lanes;
  private final Point.Head sourceHead;
  private final Point.Head targetHead;
  private final PathPair entry;
  private final InvariantSearch scalars;
  private final Multiset<Location> failures = HashMultiset.create();
  private List<Sample> samples = List.of();

  LaneSearch(
      Logic logic,
      Interleaving lanes,
      Point.Head sourceHead,
      Point.Head targetHead,
      PathPair entry,
      InvariantSearch scalars) {
    this.logic = logic;
    this.lanes = lanes;
    this.sourceHead = sourceHead;
    this.targetHead = targetHead;
    this.entry = entry;
    this.scalars = scalars;
  }

  /** Of what vector code keeps up to date, all that an iteration changes, except its cursors. */
  static Set<Location> shared(Point.Checkpoint hint, Path target, Path before, Path after) {
    Set<Object> carried =
        hint.carried().apply(target.detached()).keySet().stream()
            .map(Location::key)
            .collect(Collectors.toSet());
    Set<Location> shared = new LinkedHashSet<>();
    for (Location each : before.differences(after)) {
      Optional<Term> old = before.get(each).map(HeldValue::term);
      Optional<Term> now = after.get(each).map(HeldValue::term);
      if (carried.contains(each.key())
          && old.isPresent()
          && now.isPresent()
          && before.side().logic().distance(now.get(), old.get()).isEmpty()) {
        shared.add(each);
      }
    }
    return shared;
  }

  /** The locations were wrong after a round from {@code start} to {@code back}. */
  CouplingInvariant weaken(
      CouplingInvariant old, List<Location> wrong, PathPair start, PathPair back, Term count) {
    failures.addAll(wrong);
    Map<Location, Relation> relations = new LinkedHashMap<>(old.relations());
    List<Location> counters = new ArrayList<>();
    for (Location each : wrong) {
      if (each.side().isSource()) {
        continue;
      }
      if (isVector(each, back)) {
        relations.put(each, free(each, back));
      } else {
        counters.add(each);
      }
    }
    Set<Location> changed = Sets.union(relations.keySet(), Set.copyOf(wrong)).immutableCopy();
    List<Location> live = entry.target().locations(targetHead.isLive());
    List<Term> position =
        sourceHead.counter().flatMap(start::get).map(HeldValue::term).stream().toList();
    Term rounds = old.relations().isEmpty() ? Term.TRUE : count.equalTo(1);
    samples = logic.prover().examples(back.guard(), position, rounds);
    LanePlaces places = new LanePlaces(logic, entry, back, live, changed, samples, lanes);
    for (Location own : lanes.own()) {
      for (int lane = 0; lane < lanes.hint().sure(); lane++) {
        Location each = own.inLane(lane);
        boolean isWrong = wrong.contains(each);
        boolean isUniform = isUniform(own, back);
        boolean counts = sourceHead.counter().equals(Optional.of(own.inLane(0)));
        Optional<Relation.Derivation> place =
            failures.count(each) > PATIENCE || (isUniform && (counts || places.isScalar(each)))
                ? Optional.empty()
                : places.of(own, lane);
        Relation relation = relations.get(each);
        if (place.isPresent()
            && (isWrong || relation == null || relation instanceof Relation.Derived)) {
          relations.put(each, new Relation.Derived(free(each, back), place.get()));
        } else if (isWrong && isUniform && lane == 0) {
          counters.add(each);
        } else if (isWrong && isUniform && failures.count(each) <= PATIENCE) {
          int bits = back.get(each).orElseThrow().term().bits();
          relations.put(each, new Relation.Copy(own.inLane(0), bits, bits, false));
        } else if (isWrong) {
          relations.put(each, free(each, back));
        }
      }
    }
    for (Location each : lanes.shared()) {
      Location twin = back.target().side().location(each.key());
      if (failures.count(each) > 1 + PATIENCE) {
        throw new Unproved(targetHead.origin(), CatchUp.DIFFERS.formatted(each));
      }
      if (changed.contains(each) || changed.contains(twin)) {
        relations.put(each, new Relation.Derived(free(each, back), carried(twin)));
      }
    }
    Map<Location, Relation> words =
        Maps.filterKeys(relations, each -> each.side().isSource() || !isVector(each, back));
    CouplingInvariant control = new CouplingInvariant(words, new BitSet());
    relations.putAll(scalars.weaken(control, counters, start, back).relations());
    return new CouplingInvariant(relations, new BitSet());
  }

  /** Whether a source's value is that of a derivation in some samples, which proves nothing. */
  boolean seemsSame(HeldValue found, HeldValue wanted) {
    return ByteArrays.isArray(found.term())
        || samples.stream()
            .allMatch(each -> each.value(found.term()).equals(each.value(wanted.term())));
  }

  private Relation.Derivation carried(Location twin) {
    return (own, target) -> {
      Term value = lanes.hint().carried().apply(target.detached()).get(twin).term();
      return value.extract(0, own.bits());
    };
  }

  private static boolean isVector(Location location, PathPair state) {
    return state.get(location).filter(value -> LanePlaces.isVector(value.term())).isPresent();
  }

  private Relation.Free free(Location location, PathPair back) {
    return Relation.Free.of(location, entry, back);
  }

  private boolean isUniform(Location own, PathPair back) {
    return !own.isUnbounded()
        && Stream.of(entry, back)
            .allMatch(
                state ->
                    state
                            .get(own.inLane(0))
                            .filter(it -> !ByteArrays.isArray(it.term()))
                            .isPresent()
                        && IntStream.range(0, lanes.hint().sure())
                                .mapToObj(lane -> state.get(own.inLane(lane)))
                                .distinct()
                                .count()
                            == 1);
  }
}
