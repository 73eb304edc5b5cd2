package org.loops.dsl.validator.product;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.loops.dsl.ir.analysis.Checkpoint.Trait;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.execution.Frontier;
import org.loops.dsl.validator.execution.Frontier.Stop;
import org.loops.dsl.validator.execution.HeldValue;
import org.loops.dsl.validator.execution.Location;
import org.loops.dsl.validator.execution.Obligations;
import org.loops.dsl.validator.execution.Origin;
import org.loops.dsl.validator.execution.Path;
import org.loops.dsl.validator.execution.PathPair;
import org.loops.dsl.validator.execution.Point;
import org.loops.dsl.validator.execution.Unproved;
import org.loops.dsl.validator.logic.ByteArrays;
import org.loops.dsl.validator.logic.Guard;
import org.loops.dsl.validator.logic.Logic;
import org.loops.dsl.validator.logic.Prover.Effort;

/**
 * Proves a loop of the target against one of the source, by induction. An invariant must hold on
 * entry. Then one iteration of the target runs from any state that it allows, and wherever that
 * goes back to the head, the source must do so too, and the invariant must hold again. If it does
 * not, a weaker one is tried.
 *
 * <p>The source ends, and so the target does. Its last iteration is one that does not go back, so
 * the proof goes on with the paths that left the loop in that one run. Trusted.
 */
final class LoopProof {
  private static final int COUNT_BITS = Long.SIZE;
  private static final Term NO_ITERATIONS = Term.constant(0, COUNT_BITS);

  private final Lockstep lockstep;
  private final Logic logic;
  private final Point.Head sourceHead;
  private final Point.Head targetHead;
  private final PathPair entry;

  /** In a loop of blocks, the target's locations whose values the source has at the head. */
  private final Set<Location> shared;

  private final InvariantSearch search;
  private final EqualitySearch equalities;
  private final Optional<LaneSearch> lanes;
  private CouplingInvariant invariant = CouplingInvariant.ofFirstIteration();

  LoopProof(Lockstep lockstep, Stop source, Stop target) {
    this.lockstep = lockstep;
    this.logic = lockstep.logic();
    this.sourceHead = (Point.Head) source.point();
    this.targetHead = (Point.Head) target.point();
    Optional<CatchUp.AtHead> start = caughtUp(source, target.path());
    this.shared = start.map(CatchUp.AtHead::shared).orElse(Set.of());
    this.entry =
        new PathPair(start.map(CatchUp.AtHead::source).orElse(source).path(), target.path());
    this.search = new InvariantSearch(lockstep, sourceHead, targetHead, entry);
    this.equalities = new EqualitySearch(lockstep, sourceHead, targetHead, entry);
    this.lanes =
        Optional.ofNullable(lockstep.interleavings().get(sourceHead.position()))
            .map(each -> new LaneSearch(logic, each, sourceHead, targetHead, entry, search));
  }

  private Optional<CatchUp.AtHead> caughtUp(Stop source, Path target) {
    return targetHead.checkpoint().map(hint -> CatchUp.AtHead.of(lockstep, hint, source, target));
  }

  /** What one iteration from any state that an invariant allows has shown. */
  private sealed interface Attempt {}

  private record Broken(CouplingInvariant weaker) implements Attempt {}

  /** The paths that have left the loop, and the guard of those that have gone back. */
  private record Kept(Frontier targets, Frontier sources, Guard repeats) implements Attempt {}

  /** Adds the paths that leave the loop to the frontiers. */
  void run(Frontier targets, Frontier sources) {
    Optional<CouplingInvariant> last =
        Optional.ofNullable(lockstep.lastInvariants().get(targetHead.position()))
            .filter(this::holdsOnEntry);
    invariant = last.orElseGet(CouplingInvariant::ofFirstIteration);
    Rehearsal rehearsal = lockstep.rehearsal();
    boolean isInEarnest = !rehearsal.isOn();
    int skipped = rehearsal.skipped();
    Obligations.Mark start = lockstep.obligations().mark();
    rehearsal.set(rehearsal.isOn() || last.isEmpty());
    Kept kept = weakenUntilKept();
    rehearsal.set(!isInEarnest);
    if (isInEarnest && rehearsal.skipped() != skipped) {
      lockstep.obligations().reset(start);
      kept = weakenUntilKept();
    }
    if (targetHead.checkpoint().isPresent()
        || (lanes.isEmpty() && invariant.isComplete(targetHead.isLive()))) {
      lockstep.lastInvariants().put(targetHead.position(), invariant);
    }
    logic.assumptions().add(kept.repeats(), Term.FALSE);
    Guard leaves = entry.guard().andNot(kept.repeats());
    kept.targets().exclude(kept.repeats());
    targets.addAll(kept.targets(), guard -> guard);
    sources.addAll(kept.sources(), guard -> guard.and(leaves).isNever() ? Guard.NEVER : guard);
    sources.exclude(kept.repeats());
  }

  private Kept weakenUntilKept() {
    Obligations.Mark start = lockstep.obligations().mark();
    while (true) {
      Attempt attempt = attempt();
      if (attempt instanceof Kept kept) {
        return kept;
      }
      lockstep.obligations().reset(start);
      invariant = ((Broken) attempt).weaker();
      if (!holdsOnEntry(invariant)) {
        throw new Unproved(origin(), "may enter this loop with other values than the source");
      }
    }
  }

  private Origin origin() {
    return targetHead.origin().or(sourceHead.origin());
  }

  private boolean holdsOnEntry(CouplingInvariant guess) {
    return guess.suits(entry) && violations(guess, entry, NO_ITERATIONS).isEmpty();
  }

  private Attempt attempt() {
    Obligations obligations = lockstep.obligations();
    Obligations.Mark start = obligations.postpone();
    int skipped = lockstep.rehearsal().skipped();
    Term count = logic.variable("iterations", COUNT_BITS);
    PathPair head = anyIteration(invariant, count);
    targetHead
        .checkpoint()
        .ifPresent(
            hint ->
                new Forgetting(logic, hint, sourceHead.course().orElseThrow(), head)
                    .atHead(shared));
    List<Term> assumed = conjectures(head, count);
    invariant = without(refuted(entry, NO_ITERATIONS, assumed.size()));
    for (int index = 0; index < assumed.size(); index++) {
      logic
          .assumptions()
          .add(entry.guard(), invariant.refuted().get(index) ? Term.TRUE : assumed.get(index));
    }

    Frontier targets = new Frontier();
    Frontier sources = new Frontier();
    Optional<Path> target = iterate(head.copy(), targets, sources);
    Obligations.Mark beforeSource = obligations.postpone();
    Optional<PathPair> back = target.flatMap(path -> back(path, sources));
    if (back.isPresent()) {
      List<Location> wrong = violations(invariant, back.get(), count.add(1));
      if (!wrong.isEmpty() && lanes.isPresent()) {
        return new Broken(lanes.get().weaken(invariant, wrong, head, back.get(), count));
      }
      if (!wrong.isEmpty()) {
        return new Broken(
            lockstep.counts()
                ? search.weaken(invariant, wrong, head, back.get())
                : equalities.weaken(invariant, wrong, back.get()));
      }
      BitSet refuted = refuted(back.get(), count.add(1), assumed.size());
      if (!refuted.equals(invariant.refuted())) {
        return new Broken(without(refuted));
      }
      requireProgress(head, back.get());
      if (!lockstep.rehearsal().isOn() || lockstep.rehearsal().skipped() == skipped) {
        obligations.prove(start, back.get().guard());
      }
    }
    obligations.reset(beforeSource);
    return new Kept(targets, sources, target.map(Path::guard).orElse(Guard.NEVER));
  }

  /** Runs the target through one iteration, and gives those of its executions that go back. */
  private Optional<Path> iterate(PathPair head, Frontier targets, Frontier sources) {
    lockstep.source().startIteration();
    targetHead.step().run(head.target(), targets);
    if (targetHead
        .checkpoint()
        .filter(hint -> !hint.traits().contains(Trait.RUNS_PLAINLY))
        .isPresent()) {
      sources.add(sourceHead, head.source());
    } else {
      sourceHead.step().run(head.source(), sources);
    }
    while (targets.hasBefore(targetHead.latch())) {
      lockstep.advance(targets, sources);
    }
    if (!targets.startsAt(targetHead.latch())) {
      return Optional.empty();
    }
    Stop latch = targets.takeFirst();
    Frontier atHead = new Frontier();
    ((Point.Code) latch.point()).step().run(latch.path(), atHead);
    return Optional.of(atHead.takeFirst().path());
  }

  /** Both sides at the head again, unless the target cannot get there. */
  private Optional<PathPair> back(Path target, Frontier sources) {
    Frontier copy = new Frontier();
    copy.addAll(sources, guard -> lockstep.counts() ? guard.and(target.guard()) : guard);
    return new Follower(
            lockstep, copy, target.guard(), point -> point.position().equals(sourceHead.position()))
        .follow(origin(), "repeat this loop")
        .map(stop -> caughtUp(stop, target).map(this::withSameValues).orElse(stop))
        .map(stop -> new PathPair(stop.path(), target));
  }

  private Stop withSameValues(CatchUp.AtHead back) {
    if (!back.shared().containsAll(shared)) {
      throw new Unproved(origin(), "may lose a value in this loop");
    }
    return back.source();
  }

  /** A source that checkpoints drive may stand still or go back, so its ending proves nothing. */
  private void requireProgress(PathPair head, PathPair back) {
    Optional<Term> isNearer =
        sourceHead
            .course()
            .map(
                each ->
                    each.remaining(back.source()).lessThan(each.remaining(head.source()), true));
    if (isNearer.isPresent()
        && !lockstep.rehearsal().skips()
        && !logic.prover().proves(back.guard(), isNearer.get(), Effort.FULL)) {
      throw new Unproved(origin(), "may repeat this loop for ever");
    }
  }

  /** The state at the start of any iteration, as far as the invariant knows it. */
  private PathPair anyIteration(CouplingInvariant invariant, Term count) {
    PathPair head = entry.copy();
    invariant
        .values(entry, count, location -> unknown(invariant, location))
        .forEach(
            (location, value) ->
                head.of(location)
                    .set(
                        location,
                        location.isUnbounded()
                            ? HeldValue.of(location.side().unknownInteger())
                            : value));
    return head;
  }

  private HeldValue unknown(CouplingInvariant invariant, Location location) {
    Relation relation = invariant.relations().get(location);
    String name = location.toString();
    if ((relation instanceof Relation.Derived derived ? derived.kind() : relation)
        instanceof Relation.Free free) {
      Guard defined = free.isTotal() ? Guard.ALWAYS : logic.guard(logic.variable("defined", 1));
      return new HeldValue(logic.variable(name, free.like().bits()), defined, free.bytes());
    }
    return HeldValue.of(logic.variable(name, ((Relation.Copy) relation).width()));
  }

  /** The locations that do not hold what the invariant says after so many iterations. */
  private List<Location> violations(CouplingInvariant invariant, PathPair state, Term count) {
    Function<Location, HeldValue> actual =
        location -> {
          HeldValue any = unknown(invariant, location);
          return state
              .get(location)
              .filter(value -> value.term().bits() == any.term().bits())
              .orElseGet(() -> lacking(location, any));
        };
    Map<Location, HeldValue> expected = invariant.values(entry, count, actual);
    Set<Location> changed = new LinkedHashSet<>(entry.differences(state));
    changed.addAll(invariant.relations().keySet());
    List<Location> wrong = new ArrayList<>();
    for (Location location : changed) {
      Optional<HeldValue> wanted =
          Optional.ofNullable(expected.get(location)).or(() -> entry.get(location));
      if (!holds(location, state, wanted, invariant)) {
        wrong.add(location);
      }
    }
    return wrong;
  }

  /** What stands for a value that is missing. */
  private static HeldValue lacking(Location location, HeldValue any) {
    boolean isJunk = ByteArrays.isArray(any.term()) || !location.side().tracksDefinedness();
    return new HeldValue(any.term(), isJunk ? Guard.ALWAYS : Guard.NEVER, any.bytes());
  }

  private boolean holds(
      Location location, PathPair state, Optional<HeldValue> wanted, CouplingInvariant invariant) {
    Optional<HeldValue> found = state.get(location);
    Relation relation = invariant.relations().get(location);
    boolean isSource = location.side().isSource();
    if (relation instanceof Relation.Free free) {
      return isSource || !free.isTotal() || implies(state.guard(), wanted.orElseThrow().defined());
    }
    if (found.isEmpty()
        && (isSource || wanted.filter(each -> each.defined().isNever()).isPresent())) {
      return true;
    }
    if (wanted.isEmpty() || found.isEmpty()) {
      // A target reads junk where it has no value, which is right but helps only if it is not used.
      return !isSource && wanted.isEmpty() && !targetHead.isLive().test(location);
    }
    Guard where = state.guard().and(found.get().defined());
    Term term = found.get().term();
    if (isSource
        ? !implies(where, wanted.get().defined())
        : !implies(state.guard().and(wanted.get().defined()), found.get().defined())) {
      return false;
    }
    if (ByteArrays.isArray(term) && !isSource) {
      return term.equals(wanted.get().term());
    }
    if (relation instanceof Relation.Derived) {
      return lockstep.rehearsal().skips()
          ? lanes.orElseThrow().seemsSame(found.get(), wanted.get())
          : lockstep.isSame(state.guard(), found.get(), wanted.get(), Effort.FULL);
    }
    // A location that has no relation and looks changed nearly always is.
    boolean isPlain =
        lockstep.counts()
            ? relation == null
                && (invariant.relations().isEmpty()
                    || lanes.isPresent()
                    || targetHead.checkpoint().isPresent()
                    || ByteArrays.isArray(term))
            : !equalities.tookProof(location);
    if (isPlain) {
      // Above a copy's bits, anything is right.
      int bits = relation instanceof Relation.Copy copy ? copy.bits() : term.bits();
      return term.bits() == wanted.get().term().bits()
          && bits <= term.bits()
          && logic
              .prover()
              .isEvidentlySame(where, term.extract(0, bits), wanted.get().term().extract(0, bits));
    }
    boolean isLikely = relation instanceof Relation.Copy || relation instanceof Relation.Latch;
    return lockstep.isSame(
        state.guard(), found.get(), wanted.get(), isLikely ? Effort.FULL : Effort.GUESS);
  }

  private boolean implies(Guard one, Guard other) {
    return one.implies(other)
        || logic.prover().isEvident(one.andNot(other), Term.FALSE)
        || (targetHead.checkpoint().isEmpty()
            && logic.prover().refutes(one.andNot(other), Effort.GUESS));
  }

  private List<Term> conjectures(PathPair state, Term count) {
    return invariant.relations().isEmpty() || targetHead.checkpoint().isPresent()
        ? List.of()
        : new Conjectures(sourceHead, targetHead, entry, invariant, lockstep.counts())
            .at(state, count);
  }

  /** Adds those that fail here. If they are not the same ones as at the head, that is all. */
  private BitSet refuted(PathPair state, Term count, int atHead) {
    BitSet refuted = (BitSet) invariant.refuted().clone();
    List<Term> conjectures = conjectures(state, count);
    for (int index = 0; index < atHead; index++) {
      if (!refuted.get(index)
          && (conjectures.size() != atHead
              || !logic.prover().proves(state.guard(), conjectures.get(index), Effort.GUESS))) {
        refuted.set(index);
      }
    }
    return refuted;
  }

  private CouplingInvariant without(BitSet refuted) {
    return new CouplingInvariant(invariant.relations(), refuted);
  }
}
