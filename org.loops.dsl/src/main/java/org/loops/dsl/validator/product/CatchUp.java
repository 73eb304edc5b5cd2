package org.loops.dsl.validator.product;

import com.google.common.collect.Lists;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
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
    if (hint.sure() > 0) {
      require(guard, course.has(source, hint.sure()), "may do iterations that the source does not");
      course.resumeAt(source, course.position(source));
    }
    if (hint.readsAhead() && hint.sure() > 0 && !lockstep.rehearsal().skips()) {
      obligations.allow(prospect());
    }
    Term iterations = hint.iterations().apply(target.detached()).resize(Long.SIZE, false);
    if (iterations.is(0)) {
      takeOverValues();
      obligations.postpone();
    } else if (iterations.isConstant()) {
      runBlock(iterations.value().min(BigInteger.valueOf(Integer.MAX_VALUE)).intValue());
    } else {
      runPartOfBlock(iterations);
    }
    return source;
  }

  private void learnFacts() {
    List<Term> facts = hint.facts().apply(target.detached());
    for (int index = 0; index < facts.size(); index++) {
      int number = index;
      Function<PathPair, Term> fact =
          state -> hint.facts().apply(state.target().detached()).get(number);
      if (!lockstep.rehearsal().skips() && !holdsByCases(new PathPair(source, target), fact)) {
        throw Unproved.of(
            hint.origin(), "may lose count of its iterations", logic, guard, facts.get(index));
      }
      logic.assumptions().add(guard, facts.get(index));
    }
    hint.simpler()
        .apply(target.detached())
        .forEach(
            (location, term) ->
                target
                    .get(location)
                    .filter(old -> logic.prover().isEvident(guard, old.term().equalTo(term)))
                    .ifPresent(old -> target.set(location, old.with(term))));
  }

  private boolean holdsByCases(PathPair state, Function<PathPair, Term> fact) {
    Term claim = fact.apply(state);
    return claim.is(1)
        || logic.prover().isEvident(state.guard(), claim)
        || cases(state, hint.from().apply(state.target().detached()))
            .map(cases -> cases.stream().allMatch(each -> holdsByCases(each, fact)))
            .orElseGet(() -> logic.prover().proves(state.guard(), claim, Effort.FULL));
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
    Predicate<Effort> isThere =
        effort ->
            agree(
                new PathPair(source, target),
                path -> Value.of(course.position(path)),
                path -> Value.of(start.apply(path)),
                effort);
    boolean mayMove =
        from.equals(course.position(source))
            || lockstep.rehearsal().skips()
            || isThere.test(Effort.GUESS)
            || mayReturnTo(from)
            || isThere.test(Effort.FULL);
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

  /** What the next iteration reads, and what those that remain would read if none left the loop. */
  private Obligations.Prospect prospect() {
    Obligations.Mark start = obligations.mark();
    Optional<Path> next = Course.iterate(head, source);
    List<Access> sure = obligations.allowedSince(start);
    for (int done = 1; done < hint.sure() && next.isPresent(); done++) {
      next = Course.iterate(head, stepped(next.get().under(guard)));
    }
    List<Access> possible = obligations.allowedSince(start);
    obligations.reset(start);
    return new Obligations.Prospect(guard, sure, possible);
  }

  private void runBlock(int iterations) {
    if (iterations > hint.sure()) {
      throw new Unproved(hint.origin(), "may do iterations that the source does not");
    }
    requireNoExit(Term.constant(iterations, Long.SIZE), iterations);
    int assumed = logic.assumptions().size();
    Path first = source;
    Path last = first;
    for (int done = 0; done < iterations; done++) {
      last = done == 0 ? source : stepped(source);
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

  /** Runs a number of iterations that is known only at run time. */
  private void runPartOfBlock(Term iterations) {
    Term position = course.position(source);
    require(guard, isBelow(iterations, hint.sure()), "may skip more iterations than it has tested");
    requireNoExit(iterations, hint.sure() - 1);
    int assumed = logic.assumptions().size();
    Path going = source;
    List<Path> stopped = new ArrayList<>();
    for (int done = 1; done < hint.sure(); done++) {
      stopped.add(going.branch(isBelow(iterations, done)));
      going = going.guard().isNever() ? going : stepped(throughIteration(going));
    }
    Lists.reverse(stopped).forEach(going::merge);
    logic.assumptions().truncate(assumed);
    source = going.under(guard);
    Term distance = iterations.resize(position.bits(), false).multiply(course.step(source));
    course.resumeAt(source, position.add(distance));
  }

  /** None of the next iterations may leave the loop. Each is safe only if the earlier ones stay. */
  private void requireNoExit(Term iterations, int most) {
    if (lockstep.rehearsal().skips()) {
      return;
    }
    Obligations.Mark start = obligations.mark();
    Guard leaves = Guard.NEVER;
    Optional<Path> going = Optional.of(source.under(guard));
    for (int done = 1; done <= most && going.isPresent(); done++) {
      Path path = going.get();
      path.branch(isBelow(iterations, done));
      going = Course.iterate(head, path).map(this::stepped);
      leaves = leaves.or(path.guard().andNot(going.map(Path::guard).orElse(Guard.NEVER)));
    }
    if (!leaves.isNever() && !logic.prover().refutes(leaves, Effort.FULL)) {
      String complaint = "may skip an element at which the source stops";
      throw Unproved.of(hint.origin(), complaint, logic, leaves, Term.FALSE);
    }
    obligations.reset(start);
  }

  private static Term isBelow(Term number, int bound) {
    return number.lessThan(Term.constant(bound, Long.SIZE), false);
  }

  /** The end of an iteration that is known to stay in the loop. */
  private Path throughIteration(Path path) {
    return Course.iterate(head, path).orElse(path).under(path.guard());
  }

  private Path stepped(Path path) {
    course.resumeAt(path, course.position(path).add(course.step(path)));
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
    if (!lockstep.rehearsal().skips() && !agree(both, ofSource, ofTarget, Effort.FULL)) {
      throw new Unproved(
          hint.origin(),
          "may leave another value in %s than the plain loop".formatted(location),
          Optional.of(new Unproved.Difference(logic, guard, ofSource.apply(source).term(), term)));
    }
    source.set(location, old.with(term.extract(0, old.term().bits())));
  }

  /** Where paths have met, it compares each by itself, since they agreed before they met. */
  private boolean agree(
      PathPair state,
      Function<Path, Value> ofSource,
      Function<Path, Value> ofTarget,
      Effort effort) {
    Value mine = ofSource.apply(state.source());
    Value theirs = ofTarget.apply(state.target());
    if (mine.term().equals(theirs.term())
        || logic.prover().isEvident(state.guard(), mine.term().equalTo(theirs.term()))) {
      return true;
    }
    return cases(state, mine.term())
        .map(cases -> cases.stream().allMatch(each -> agree(each, ofSource, ofTarget, effort)))
        .orElseGet(() -> lockstep.isSame(state.guard(), mine, theirs, effort));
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
