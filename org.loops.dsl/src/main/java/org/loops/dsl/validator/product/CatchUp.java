package org.loops.dsl.validator.product;

import com.google.common.collect.Lists;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.loops.dsl.ir.analysis.Checkpoint.Trait;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.ByteArrays;
import org.loops.dsl.validator.logic.Guard;
import org.loops.dsl.validator.logic.Logic;
import org.loops.dsl.validator.logic.Prover.Effort;
import org.loops.dsl.validator.product.Frontier.Stop;

/**
 * Brings the source to a checkpoint of vector code. After a block of 32 lanes, it proves that 32
 * iterations remain, runs them, proves that memory and the reductions are then the target's, and
 * puts the target's terms in their place. So each block is a small proof of its own.
 *
 * <p>A checkpoint only says what to try. All that happens here is that the source runs on, repeats
 * iterations that change nothing, or has a value replaced by one that gives the same. Trusted.
 */
final class CatchUp {
  private static final String MISCOUNTS = "may lose count of its iterations";
  private static final String OVERRUNS = "may do iterations that the source does not";
  private static final String SKIPS = "may skip an element at which the source stops";

  /**
   * A vector loop that cannot leave early is taken to have fewer than 2 to the power of this
   * iterations. Vector code needs that only where it adds up lengths, which would wrap.
   */
  private static final int LOG_MOST_ITERATIONS = 48;

  private final Lockstep lockstep;
  private final Logic logic;
  private final Obligations obligations;
  private final Point.Checkpoint hint;
  private final Point.Head head;
  private final Course course;
  private final Lemmas lemmas;
  private final Iterations iterations;
  private final Path target;
  private final Guard guard;
  private Path source;

  private CatchUp(Lockstep lockstep, Point.Checkpoint hint, Stop source, Path target) {
    this.lockstep = lockstep;
    this.logic = lockstep.logic();
    this.obligations = lockstep.obligations();
    this.hint = hint;
    this.head = (Point.Head) source.point();
    this.course = head.course().orElseThrow();
    this.lemmas = new Lemmas(lockstep, hint, course);
    this.iterations = new Iterations(lockstep, head);
    this.source = source.path();
    this.target = target;
    this.guard = target.guard();
  }

  /** The source, which stood at the head of the checkpoint's loop, once it has caught up. */
  static Stop run(Lockstep lockstep, Point.Checkpoint hint, Stop source, Path target) {
    return new Stop(source.point(), new CatchUp(lockstep, hint, source, target).run());
  }

  private Path run() {
    learnFacts();
    moveToStart();
    assumeLength();
    learn(
        state ->
            course.covers(
                state.source(),
                hint.left().apply(state.target().detached()),
                has(Trait.COUNTS_ALL)),
        MISCOUNTS);
    int assumed = logic.assumptions().size();
    if (hint.sure() > 0) {
      learn(state -> course.has(state.source(), hint.sure()), OVERRUNS);
      course.resumeAt(source, course.position(source));
    }

    useTraits();
    if (Math.max(hint.done(), hint.hits().map(Hits::lanes).orElse(0)) > hint.sure()) {
      throw new Unproved(hint.origin(), OVERRUNS);
    }
    if (hint.done() > 0) {
      runBlock(hint.done(), assumed);
    } else if (hint.hits().isPresent()) {
      runToFirstHit(hint.hits().get());
    } else {
      takeOverValues();
      if (has(Trait.ABSORBS)) {
        // A value that only the next iteration makes right must not meet an earlier one.
        course.mark(source);
      }
      obligations.postpone();
    }
    return source;
  }

  private boolean has(Trait trait) {
    return hint.traits().contains(trait);
  }

  private void assumeLength() {
    if (has(Trait.MEASURES) && new Repetition(lockstep, head, source).neverLeaves()) {
      int bits = Math.max(Long.SIZE, course.position(source).bits());
      BigInteger far = course.step(source).value(true).abs().shiftLeft(LOG_MOST_ITERATIONS);
      Term isShort =
          course.remaining(source).resize(bits, false).lessThan(Term.constant(far, bits), false);
      logic
          .assumptions()
          .add(guard, far.bitLength() < bits ? course.has(source, 1).not().or(isShort) : Term.TRUE);
    }
  }

  private void useTraits() {
    if (has(Trait.BEGINS)) {
      course.mark(source);
    }
    if (has(Trait.PAGES) && hint.sure() > 0 && !lockstep.rehearsal().skips()) {
      obligations.allow(new Obligations.Prospect(guard, sureAccesses(), true));
    }
    if (has(Trait.READS_ON) && !lockstep.rehearsal().skips()) {
      iterations.runAhead(source, hint.sure());
    }
    if (has(Trait.READS_AHEAD) && !lockstep.rehearsal().skips()) {
      obligations.allow(
          new Obligations.Prospect(guard, iterations.accessesOf(source, hint.sure()), false));
    }
  }

  private void learnFacts() {
    IntStream.range(0, hint.facts().apply(target.detached()).size())
        .forEach(
            index ->
                learn(
                    state -> hint.facts().apply(state.target().detached()).get(index), MISCOUNTS));
    hint.simpler()
        .apply(target.detached())
        .forEach(
            (location, term) ->
                target
                    .get(location)
                    .filter(old -> logic.prover().isEvident(guard, old.term().equalTo(term)))
                    .ifPresent(old -> target.set(location, old.with(term))));
  }

  private void learn(Function<PathPair, Term> fact, String complaint) {
    lemmas.learn(new PathPair(source, target), fact, complaint);
  }

  private void moveToStart() {
    int bits = course.position(source).bits();
    Function<Path, Term> start = path -> hint.from().apply(path.detached()).resize(bits, false);
    Term from = start.apply(target);
    boolean mayMove =
        from.equals(course.position(source))
            || lockstep.rehearsal().skips()
            || (has(Trait.GOES_BACK) && mayReturnTo(from))
            || lemmas.holdsByCases(
                new PathPair(source, target),
                state -> course.position(state.source()).equalTo(start.apply(state.target())));
    if (!mayMove) {
      throw new Unproved(hint.origin(), "may be at another iteration than the source");
    }
    course.returnTo(source, from);
  }

  private boolean mayReturnTo(Term position) {
    Term isPassed =
        course.hasPassed(source, position).or(course.position(source).equalTo(position));
    return new Repetition(lockstep, head, source).changesNothing()
        && logic.prover().proves(guard, isPassed, Effort.FULL);
  }

  /** Those of the next iteration, and perhaps of the one before it. */
  private List<Access> sureAccesses() {
    List<Access> sure = new ArrayList<>(iterations.accessesOf(source, 1));
    if (has(Trait.EARLIER_PAGES)) {
      Term previous = course.position(source).subtract(course.step(source));
      learn(state -> course.hasMoved(state.source()), "may read ahead of its first iteration");
      sure.addAll(new Repetition(lockstep, head, source).accessesOnTheWay(previous));
    }
    return sure;
  }

  private void runBlock(int count, int assumed) {
    hint.hits().ifPresent(hits -> learn(state -> hits.isClear(state.target()), SKIPS));
    if (!lockstep.rehearsal().skips()) {
      requireNoExit(new PathPair(source, target), count);
    }
    Term start = course.position(source);
    Path first = source;
    Path last = first;
    for (int done = 0; done < count; done++) {
      last = iterations.at(start, done, source);
      source = iterations.throughIteration(last);
    }
    course.advance(source);
    takeOverValues();
    // What the safety of the outermost two says is all that later questions need.
    logic.assumptions().truncate(assumed);
    Course.iterate(head, first);
    Course.iterate(head, last);
    if (!lockstep.rehearsal().skips()) {
      obligations.settle();
    }
  }

  /** Runs the iterations before the first hit of a block. */
  private void runToFirstHit(Hits hits) {
    int assumed = logic.assumptions().size();
    learn(state -> hits.isClear(state.target()).not(), SKIPS);
    learn(state -> hits.isRegular(state.target()), SKIPS);
    boolean skips = lockstep.rehearsal().skips();
    Term count =
        hits.count(logic, target, skips).orElseThrow(() -> new Unproved(hint.origin(), SKIPS));
    if (!skips) {
      requireNoExit(new PathPair(source, target), hits.lanes() - 1);
    }
    Term position = course.position(source);
    Path going = source;
    List<Path> stopped = new ArrayList<>();
    for (int done = 1; done < hits.lanes(); done++) {
      stopped.add(going.branch(count.lessThan(Term.constant(done, count.bits()), false)));
      going =
          going.guard().isNever()
              ? going
              : iterations.at(position, done, iterations.throughIteration(going));
    }
    Lists.reverse(stopped).forEach(going::merge);
    logic.assumptions().truncate(assumed);
    logic
        .assumptions()
        .add(guard, count.lessThan(Term.constant(hits.lanes(), count.bits()), false));
    source = going.under(guard);
    course.resumeAt(
        source, position.add(count.resize(position.bits(), false).multiply(course.step(source))));
    logic.assumptions().add(guard, course.has(source, 1));
  }

  /** Proves that none of so many iterations leaves the loop, if it is reached and is a miss. */
  private void requireNoExit(PathPair state, int count) {
    Optional<List<PathPair>> cases =
        lemmas.cases(state, hint.from().apply(state.target().detached()));
    if (hint.done() == 0 && cases.isPresent()) {
      cases.get().forEach(each -> requireNoExit(each, count));
      return;
    }
    List<Term> misses = hint.hits().map(hits -> hits.misses(state.target())).orElse(List.of());
    List<Term> exits = iterations.exits(state.source(), count);
    for (int at = 0; at < Math.min(count, misses.size()); at++) {
      exits.set(at, exits.get(at).and(misses.get(at)));
    }
    // As the lanes of a wide word, each is a question of its own.
    Term all =
        Term.ofLanes(
            Math.max(2, count),
            at -> (at < count ? exits.get(at) : Term.FALSE).resize(Long.SIZE, true));
    if (!logic
        .prover()
        .provesSame(state.guard(), all, Term.constant(0, all.bits()), 0, Effort.FULL)) {
      throw Unproved.of(hint.origin(), SKIPS, logic, state.guard(), all.equalTo(0));
    }
  }

  private void takeOverValues() {
    hint.carried()
        .apply(target.detached())
        .forEach(
            (own, value) ->
                counterpart(course, lockstep.source(), own)
                    .ifPresent(location -> takeOver(location, own, value.term())));
  }

  /** The source's location for one of the target's. */
  static Optional<Location> counterpart(Course course, Side source, Location own) {
    return source.find(own.key()).or(course::tally);
  }

  private void takeOver(Location location, Location own, Term term) {
    HeldValue old = source.get(location).orElse(null);
    if (old == null
        || old.term().equals(term)
        || ByteArrays.isArray(old.term()) != ByteArrays.isArray(term)
        || old.term().bits() > term.bits()) {
      return;
    }
    Function<Path, HeldValue> ofSource =
        path -> {
          HeldValue value = path.get(location).orElseThrow();
          return value.with(value.term().resize(term.bits(), false));
        };
    Function<Path, HeldValue> ofTarget = path -> hint.carried().apply(path.detached()).get(own);
    PathPair both = new PathPair(source, target);
    HeldValue taken = old.with(term.extract(0, old.term().bits()));
    if (!lockstep.rehearsal().skips()
        && !(has(Trait.ABSORBS)
            && hint.sure() > 0
            && hint.done() == 0
            && iterations.isAbsorbed(source, location, taken))
        && !lemmas.agree(both, ofSource, ofTarget)) {
      throw new Unproved(
          hint.origin(),
          "may leave another value in %s than the plain loop".formatted(location),
          Optional.of(new Unproved.Difference(logic, guard, ofSource.apply(source).term(), term)));
    }
    source.set(location, taken);
  }
}
