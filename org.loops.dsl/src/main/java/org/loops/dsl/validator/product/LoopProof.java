package org.loops.dsl.validator.product;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.ByteArrays;
import org.loops.dsl.validator.logic.Guard;
import org.loops.dsl.validator.logic.Logic;
import org.loops.dsl.validator.logic.Prover.Effort;
import org.loops.dsl.validator.product.Frontier.Stop;

/**
 * Proves a loop of the target against one of the source, by induction. An invariant must hold on
 * entry. Then one iteration of the target runs from any state that it allows, and wherever that
 * goes back to the head, the source must do so too, and the invariant must hold again. If it does
 * not, a weaker one is tried.
 *
 * <p>The source ends, and so the target does. Its last iteration is one that does not go back, so
 * the proof goes on with the paths that left the loop in that one run.
 */
final class LoopProof {
  private static final int COUNT_BITS = Long.SIZE;

  private final Lockstep lockstep;
  private final Logic logic;
  private final Point.Head sourceHead;
  private final Point.Head targetHead;
  private final PathPair entry;

  LoopProof(Lockstep lockstep, Stop source, Stop target) {
    this.lockstep = lockstep;
    this.logic = lockstep.logic();
    this.sourceHead = (Point.Head) source.point();
    this.targetHead = (Point.Head) target.point();
    this.entry = new PathPair(source.path(), target.path());
  }

  /** Adds the paths that leave the loop to the frontiers. */
  void run(Frontier targets, Frontier sources) {
    InvariantSearch search = new InvariantSearch(lockstep, targetHead, entry);
    LoopInvariant last = lockstep.lastInvariants().get(targetHead.position());
    LoopInvariant invariant =
        last != null && holdsOnEntry(last) ? last : LoopInvariant.ofFirstIteration();
    Obligations.Mark start = lockstep.obligations().mark();
    while (true) {
      Optional<LoopInvariant> weaker = attempt(invariant, search, targets, sources);
      if (weaker.isEmpty()) {
        lockstep.lastInvariants().put(targetHead.position(), invariant);
        return;
      }
      lockstep.obligations().reset(start);
      invariant = weaker.get();
      if (!holdsOnEntry(invariant)) {
        throw new Unproved(origin(), "may enter this loop with other values than the source");
      }
    }
  }

  private Origin origin() {
    return targetHead.origin().or(sourceHead.origin());
  }

  private boolean holdsOnEntry(LoopInvariant invariant) {
    return invariant.suits(entry)
        && violations(invariant, entry, Term.constant(0, COUNT_BITS)).isEmpty();
  }

  /** Gives a weaker invariant if this one is not preserved. */
  private Optional<LoopInvariant> attempt(
      LoopInvariant invariant, InvariantSearch search, Frontier targets, Frontier sources) {
    Obligations.Mark start = lockstep.obligations().mark();
    Term count = logic.variable("iterations", COUNT_BITS);
    PathPair head = anyIteration(invariant, count);
    BitSet refuted = (BitSet) invariant.refuted().clone();
    boolean isFirstOnly = invariant.relations().isEmpty();
    if (!isFirstOnly) {
      refute(conjectures(invariant, entry, Term.constant(0, COUNT_BITS)), entry.guard(), refuted);
      List<Term> assumed = conjectures(invariant, head, count);
      for (int index = 0; index < assumed.size(); index++) {
        logic.assumptions().add(entry.guard(), refuted.get(index) ? Term.TRUE : assumed.get(index));
      }
    }

    Frontier ownTargets = new Frontier();
    Frontier ownSources = new Frontier();
    PathPair running = head.copy();
    targetHead.step().run(running.target(), ownTargets);
    sourceHead.step().run(running.source(), ownSources);
    while (ownTargets.hasBefore(targetHead.latch())) {
      lockstep.advance(ownTargets, ownSources);
    }

    Guard repeats = Guard.NEVER;
    if (ownTargets.startsAt(targetHead.latch())) {
      Stop latch = ownTargets.takeFirst();
      Frontier atHead = new Frontier();
      ((Point.Code) latch.point()).step().run(latch.path(), atHead);
      Path target = atHead.takeFirst().path();
      repeats = target.guard();
      Obligations.Mark beforeSource = lockstep.obligations().mark();
      Optional<PathPair> back = back(target, ownSources);
      if (back.isPresent()) {
        List<Location> wrong = violations(invariant, back.get(), count.add(1));
        if (!wrong.isEmpty()) {
          return Optional.of(search.weaken(invariant, wrong, head, back.get()));
        }
        BitSet stillRefuted = (BitSet) refuted.clone();
        if (!isFirstOnly) {
          refute(conjectures(invariant, back.get(), count.add(1)), repeats, stillRefuted);
        }
        if (!stillRefuted.equals(refuted)) {
          return Optional.of(new LoopInvariant(invariant.relations(), stillRefuted));
        }
        lockstep.obligations().prove(start, repeats);
      }
      lockstep.obligations().reset(beforeSource);
    }

    logic.assumptions().add(repeats, Term.FALSE);
    Guard last = entry.guard().andNot(repeats);
    ownTargets.exclude(repeats);
    targets.addAll(ownTargets, guard -> guard);
    sources.addAll(ownSources, guard -> guard.and(last).isNever() ? Guard.NEVER : guard);
    sources.exclude(repeats);
    return Optional.empty();
  }

  /** Both sides at the head again, unless the target cannot get there. */
  private Optional<PathPair> back(Path target, Frontier sources) {
    Frontier copy = new Frontier();
    copy.addAll(sources, guard -> guard.and(target.guard()));
    return lockstep
        .follow(
            copy,
            target.guard(),
            point -> point.position().equals(sourceHead.position()),
            origin(),
            "repeat this loop")
        .map(stop -> new PathPair(stop.path(), target));
  }

  /** The state at the start of any iteration, as far as the invariant knows it. */
  private PathPair anyIteration(LoopInvariant invariant, Term count) {
    PathPair head = entry.copy();
    invariant
        .values(entry, count, location -> unknown(invariant, location))
        .forEach(
            (location, value) ->
                head.of(location)
                    .set(
                        location,
                        location.isUnbounded()
                            ? Value.of(location.side().unknownInteger())
                            : value));
    return head;
  }

  private Value unknown(LoopInvariant invariant, Location location) {
    Relation relation = invariant.relations().get(location);
    String name = location.toString();
    if (relation instanceof Relation.Free free) {
      Term like = free.like().term();
      Term term =
          ByteArrays.isArray(like)
              ? logic.arrays().variable(name)
              : logic.variable(name, like.bits());
      return new Value(term, Guard.ALWAYS, free.like().bytes());
    }
    int width =
        relation instanceof Relation.Copy copy
            ? copy.width()
            : ((Relation.Narrow) relation).width();
    return Value.of(logic.variable(name, width));
  }

  /** The locations that do not hold what the invariant says after so many iterations. */
  private List<Location> violations(LoopInvariant invariant, PathPair state, Term count) {
    Function<Location, Value> actual =
        location ->
            state
                .get(location)
                .filter(value -> value.term().bits() == unknown(invariant, location).term().bits())
                .orElseGet(() -> unknown(invariant, location));
    Map<Location, Value> expected = invariant.values(entry, count, actual);
    Set<Location> changed = new LinkedHashSet<>(entry.differences(state));
    changed.addAll(invariant.relations().keySet());
    List<Location> wrong = new ArrayList<>();
    for (Location location : changed) {
      Optional<Value> wanted =
          Optional.ofNullable(expected.get(location)).or(() -> entry.get(location));
      if (!holds(location, state, wanted, invariant)) {
        wrong.add(location);
      }
    }
    return wrong;
  }

  private boolean holds(
      Location location, PathPair state, Optional<Value> wanted, LoopInvariant invariant) {
    Optional<Value> found = state.get(location);
    Relation relation = invariant.relations().get(location);
    boolean isSource = location.side().isSource();
    if (relation instanceof Relation.Free || (isSource && found.isEmpty())) {
      return true;
    }
    if (wanted.isEmpty() || found.isEmpty()) {
      // A target reads junk where it has no value, which is right but helps only if it is not used.
      return !isSource && wanted.isEmpty() && !targetHead.isLive().test(location);
    }
    Guard where = state.guard().and(found.get().defined());
    Term term = found.get().term();
    if (isSource && !where.implies(wanted.get().defined())) {
      return false;
    }
    if (ByteArrays.isArray(term) && !isSource) {
      return term.equals(wanted.get().term());
    }
    // A location that has no relation and looks changed nearly always is.
    if (relation == null && (invariant.relations().isEmpty() || ByteArrays.isArray(term))) {
      return logic.prover().isEvidentlySame(where, term, wanted.get().term());
    }
    boolean isLikely = relation instanceof Relation.Copy || relation instanceof Relation.Latch;
    return lockstep.isSame(
        state.guard(), found.get(), wanted.get(), isLikely ? Effort.FULL : Effort.GUESS);
  }

  private List<Term> conjectures(LoopInvariant invariant, PathPair state, Term count) {
    List<Term> all = new ArrayList<>(sourceHead.conjectures().apply(state.source().detached()));
    all.addAll(targetHead.conjectures().apply(state.target().detached()));
    Optional<Location> counter = sourceHead.counter().filter(each -> state.get(each).isPresent());
    if (counter.isPresent()
        && invariant.relations().get(counter.get()) instanceof Relation.Counter moves) {
      Term first = entry.get(counter.get()).orElseThrow().term();
      Term now = state.get(counter.get()).orElseThrow().term();
      for (boolean signed : List.of(false, true)) {
        all.add(
            (moves.step() > 0 ? now.lessThan(first, signed) : first.lessThan(now, signed)).not());
      }
      // With this, the counter has not wrapped on its way.
      long steps = Long.divideUnsigned(-1L >>> (COUNT_BITS - first.bits()), Math.abs(moves.step()));
      all.add(Term.constant(steps, COUNT_BITS).lessThan(count, false).not());
    }
    return all;
  }

  private void refute(List<Term> conjectures, Guard guard, BitSet refuted) {
    for (int index = 0; index < conjectures.size(); index++) {
      if (!refuted.get(index)
          && !logic.prover().proves(guard, conjectures.get(index), Effort.GUESS)) {
        refuted.set(index);
      }
    }
  }
}
