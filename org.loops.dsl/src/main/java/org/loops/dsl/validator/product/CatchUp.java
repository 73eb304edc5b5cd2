package org.loops.dsl.validator.product;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.graph.Traverser;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.loops.dsl.ir.Checkpoint.Trait;
import org.loops.dsl.term.Op;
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
 * iterations that change nothing, or has a value replaced by an equal one. Trusted.
 */
final class CatchUp {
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
                has(Trait.COUNTS_ALL)));
    int assumed = logic.assumptions().size();
    if (hint.sure() > 0) {
      learn(
          state -> course.has(state.source(), hint.sure()),
          "may do iterations that the source does not");
      course.resumeAt(source, course.position(source));
    }

    useTraits();
    if (Math.max(hint.done(), hint.hits().map(Hits::lanes).orElse(0)) > hint.sure()) {
      throw new Unproved(hint.origin(), "may do iterations that the source does not");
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
      runAhead(hint.sure());
    }
    if (has(Trait.READS_AHEAD) && !lockstep.rehearsal().skips()) {
      obligations.allow(new Obligations.Prospect(guard, accessesOf(hint.sure()), false));
    }
  }

  private void learnFacts() {
    IntStream.range(0, hint.facts().apply(target.detached()).size())
        .forEach(index -> learn(state -> hint.facts().apply(state.target().detached()).get(index)));
    hint.simpler()
        .apply(target.detached())
        .forEach(
            (location, term) ->
                target
                    .get(location)
                    .filter(old -> logic.prover().isEvident(guard, old.term().equalTo(term)))
                    .ifPresent(old -> target.set(location, old.with(term))));
  }

  /** Proves a lemma, and keeps it. */
  private void learn(Function<PathPair, Term> fact) {
    learn(fact, "may lose count of its iterations");
  }

  private void learn(Function<PathPair, Term> fact, String complaint) {
    PathPair both = new PathPair(source, target);
    Term claim = fact.apply(both);
    // Before a block, the lemmas of the last join mostly do.
    if (!claim.is(1)
        && !lockstep.rehearsal().skips()
        && !(hint.sure() > 0
            && claim.op() != Op.EQUAL
            && logic.prover().proves(guard, claim, Effort.GUESS))
        && !holdsByCases(both, fact)) {
      throw Unproved.of(hint.origin(), complaint, logic, guard, claim);
    }
    logic.assumptions().add(guard, claim);
  }

  private boolean holdsByCases(PathPair state, Function<PathPair, Term> fact) {
    Term claim = fact.apply(state);
    return claim.is(1)
        || logic.prover().isEvident(state.guard(), claim)
        || cases(state, hint.from().apply(state.target().detached()))
            .map(cases -> cases.stream().allMatch(each -> holdsByCases(each, fact)))
            .orElseGet(
                () ->
                    cases(state, course.position(state.source())).orElse(List.of(state)).stream()
                        .allMatch(each -> holds(each.guard(), fact.apply(each))));
  }

  /**
   * An equation on counters follows from the premises, where one on data follows from its sides.
   */
  private boolean holds(Guard where, Term claim) {
    boolean isOnCounters =
        claim.op() == Op.EQUAL && claim.operand(0).bits() == course.position(source).bits();
    boolean holds =
        (isOnCounters && logic.prover().refutes(where.andNot(logic.guard(claim)), Effort.GUESS))
            || logic.prover().proves(where, claim, Effort.FULL);
    logic.assumptions().add(where, holds ? claim : Term.TRUE);
    return holds;
  }

  /** If the term chooses between paths that have met, each of those by itself. */
  private Optional<List<PathPair>> cases(PathPair state, Term term) {
    return lockstep
        .source()
        .join(term)
        .or(() -> lockstep.target().join(term))
        .map(first -> List.of(state.guard().and(first), state.guard().andNot(first)))
        .filter(guards -> guards.stream().noneMatch(Guard::isNever))
        .map(guards -> guards.stream().map(state::under).toList());
  }

  private void moveToStart() {
    int bits = course.position(source).bits();
    Function<Path, Term> start = path -> hint.from().apply(path.detached()).resize(bits, false);
    Term from = start.apply(target);
    boolean mayMove =
        from.equals(course.position(source))
            || lockstep.rehearsal().skips()
            || (has(Trait.GOES_BACK) && mayReturnTo(from))
            || holdsByCases(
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

  /** Notes the accesses of iterations that the source is yet to do. */
  private void runAhead(int iterations) {
    int assumed = logic.assumptions().size();
    Optional<Path> next = Optional.of(source.under(guard));
    for (int done = 0; done < iterations && next.isPresent(); done++) {
      next = Course.iterate(head, at(course.position(source), done, next.get()));
    }
    logic.assumptions().truncate(assumed);
  }

  /** Those that so many iterations would make, if none of them left the loop. */
  private List<Access> accessesOf(int iterations) {
    Obligations.Mark start = obligations.mark();
    Optional<Path> next = Optional.of(source.under(guard));
    for (int done = 0; done < iterations && next.isPresent(); done++) {
      next = Course.iterate(head, at(course.position(source), done, next.get().under(guard)));
    }
    List<Access> accesses = obligations.allowedSince(start);
    obligations.reset(start);
    return accesses;
  }

  /** Those of the next iteration, and perhaps of the one before it. */
  private List<Access> sureAccesses() {
    List<Access> sure = new ArrayList<>(accessesOf(1));
    if (has(Trait.EARLIER_PAGES)) {
      Term previous = course.position(source).subtract(course.step(source));
      require(guard, course.hasMoved(source), "may read ahead of its first iteration");
      sure.addAll(new Repetition(lockstep, head, source).accessesOnTheWay(previous));
    }
    return sure;
  }

  private void runBlock(int iterations, int assumed) {
    hint.hits().ifPresent(hits -> require(guard, hits.isClear(target), SKIPS));
    if (!lockstep.rehearsal().skips()) {
      requireNoExit(new PathPair(source, target), iterations);
    }
    Term start = course.position(source);
    Path first = source;
    Path last = first;
    for (int done = 0; done < iterations; done++) {
      last = at(start, done, source);
      source = throughIteration(last);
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
    learn(state -> hits.isClear(state.target()).not());
    learn(state -> hits.isRegular(state.target()));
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
      going = going.guard().isNever() ? going : at(position, done, throughIteration(going));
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

  /**
   * Proves that none of so many iterations leaves the loop, if it is reached and is a miss. An
   * iteration is taken to be safe only in the question about itself.
   */
  private void requireNoExit(PathPair state, int iterations) {
    Optional<List<PathPair>> cases = cases(state, hint.from().apply(state.target().detached()));
    if (hint.done() == 0 && cases.isPresent()) {
      cases.get().forEach(each -> requireNoExit(each, iterations));
      return;
    }
    List<Term> misses = hint.hits().map(hits -> hits.misses(state.target())).orElse(List.of());
    List<Term> exits = new ArrayList<>();

    Path path = state.source();
    Term first = course.position(path);
    for (int done = 0; done < iterations; done++) {
      Obligations.Mark start = obligations.mark();
      Optional<Path> staying = Course.iterate(head, path);
      Guard stays = staying.map(Path::guard).orElse(Guard.NEVER);
      Term exit = state.guard().andNot(stays).against(stays).term();
      for (Term fact : obligations.assumedSince(start, state.guard())) {
        exit = !exit.is(0) && isOnData(fact, first) ? exit.and(fact) : exit;
      }
      exits.add(done < misses.size() ? exit.and(misses.get(done)) : exit);
      obligations.reset(start);
      path = at(first, done + 1, staying.orElse(path).under(state.guard()));
    }
    // As the lanes of a wide word, each is a question of its own.
    Term all =
        Term.ofLanes(
            Math.max(2, iterations),
            at -> (at < iterations ? exits.get(at) : Term.FALSE).resize(Long.SIZE, true));
    if (!logic
        .prover()
        .provesSame(state.guard(), all, Term.constant(0, all.bits()), 0, Effort.FULL)) {
      throw Unproved.of(hint.origin(), SKIPS, logic, state.guard(), all.equalTo(0));
    }
  }

  /** Whether it is about something that was loaded since, such as the index into a table. */
  private static boolean isOnData(Term fact, Term since) {
    Iterable<Term> parts =
        Traverser.<Term>forGraph(part -> part.id() > since.id() ? part.operands() : List.of())
            .breadthFirst(fact);
    return Iterables.any(parts, part -> part.op() == Op.FUNCTION && part.id() > since.id());
  }

  /** The end of an iteration that is known to stay in the loop. */
  private Path throughIteration(Path path) {
    return Course.iterate(head, path).orElse(path).under(path.guard());
  }

  /** Moves a path on to the iteration that comes so many after a position. */
  private Path at(Term start, int iterations, Path path) {
    Term way = course.step(path).multiply(Term.constant(iterations, start.bits()));
    course.resumeAt(path, start.add(way));
    return path;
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
    Value old = source.get(location).orElse(null);
    if (old == null
        || old.term().equals(term)
        || ByteArrays.isArray(old.term()) != ByteArrays.isArray(term)
        || old.term().bits() > term.bits()) {
      return;
    }
    Function<Path, Value> ofSource =
        path -> {
          Value value = path.get(location).orElseThrow();
          return value.with(value.term().resize(term.bits(), false));
        };
    Function<Path, Value> ofTarget = path -> hint.carried().apply(path.detached()).get(own);
    PathPair both = new PathPair(source, target);
    Value taken = old.with(term.extract(0, old.term().bits()));
    if (!lockstep.rehearsal().skips()
        && !(has(Trait.ABSORBS)
            && hint.sure() > 0
            && hint.done() == 0
            && isAbsorbed(location, taken))
        && !agree(both, ofSource, ofTarget)) {
      throw new Unproved(
          hint.origin(),
          "may leave another value in %s than the plain loop".formatted(location),
          Optional.of(new Unproved.Difference(logic, guard, ofSource.apply(source).term(), term)));
    }
    source.set(location, taken);
  }

  /**
   * Whether the next iteration does the same with another value in a location. Lanes of bytes start
   * a minimum at 255, which is as good as 1000 once any byte has come.
   */
  private boolean isAbsorbed(Location location, Value other) {
    Path changed = source.under(guard);
    changed.set(location, other);
    Obligations.Mark start = obligations.mark();
    Optional<Path> real = Course.iterate(head, source);
    List<Object> observed =
        List.of(obligations.allowedSince(start), obligations.assumedSince(start, guard));
    obligations.reset(start);
    Optional<Path> instead = Course.iterate(head, changed);
    boolean isAlike =
        observed.equals(
            List.of(obligations.allowedSince(start), obligations.assumedSince(start, guard)));
    obligations.reset(start);
    return isAlike
        && Stream.of(real, instead)
            .allMatch(path -> path.isPresent() && path.get().guard() == guard)
        && real.get().differences(instead.get()).stream()
            .allMatch(
                each -> {
                  Optional<Value> one = real.get().get(each);
                  Optional<Value> two = instead.get().get(each);
                  return one.isPresent()
                      && two.isPresent()
                      && one.get().defined().implies(two.get().defined())
                      && lockstep.isSame(guard, one.get(), two.get(), Effort.FULL);
                });
  }

  /** Where paths have met, it compares each by itself, since they agreed before they met. */
  private boolean agree(
      PathPair state, Function<Path, Value> ofSource, Function<Path, Value> ofTarget) {
    Value mine = ofSource.apply(state.source());
    Value theirs = ofTarget.apply(state.target());
    if (mine.term().equals(theirs.term())
        || logic.prover().isEvident(state.guard(), mine.term().equalTo(theirs.term()))) {
      return true;
    }
    return cases(state, mine.term())
        .map(cases -> cases.stream().allMatch(each -> agree(each, ofSource, ofTarget)))
        .orElseGet(() -> lockstep.isSame(state.guard(), mine, theirs, Effort.FULL));
  }

  private void require(Guard where, Term claim, String complaint) {
    if (!claim.is(1)
        && !lockstep.rehearsal().skips()
        && !logic.prover().proves(where, claim, Effort.FULL)) {
      throw Unproved.of(hint.origin(), complaint, logic, where, claim);
    }
    logic.assumptions().add(where, claim);
  }
}
