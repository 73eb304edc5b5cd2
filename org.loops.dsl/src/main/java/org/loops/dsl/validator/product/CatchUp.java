package org.loops.dsl.validator.product;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Checkpoint.Trait;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.execution.Access;
import org.loops.dsl.validator.execution.Course;
import org.loops.dsl.validator.execution.Frontier.Stop;
import org.loops.dsl.validator.execution.HeldValue;
import org.loops.dsl.validator.execution.Hits;
import org.loops.dsl.validator.execution.Location;
import org.loops.dsl.validator.execution.Obligations;
import org.loops.dsl.validator.execution.Path;
import org.loops.dsl.validator.execution.PathPair;
import org.loops.dsl.validator.execution.Point;
import org.loops.dsl.validator.execution.Side;
import org.loops.dsl.validator.execution.Unproved;
import org.loops.dsl.validator.logic.ByteArrays;
import org.loops.dsl.validator.logic.Guard;
import org.loops.dsl.validator.logic.Logic;
import org.loops.dsl.validator.logic.Prover.Effort;

/**
 * Brings the source to a checkpoint of vector code. After a block of 32 lanes, it proves that 32
 * iterations remain, runs them, proves that memory and the reductions are then the target's, and
 * puts the target's terms in their place. So each block is a small proof of its own.
 *
 * <p>A checkpoint only says what to try. All that happens here is that the source runs on, repeats
 * iterations that change nothing, or has a value replaced by one that gives the same. Trusted.
 */
final class CatchUp {
  static final String DIFFERS = "may leave another value in %s than the plain loop";
  private static final String MISCOUNTS = "may lose count of its iterations";
  private static final String OVERRUNS = "may do iterations that the source does not";
  private static final String STRAYS = "may be at another iteration than the source";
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

  /** The target's locations whose values the source has taken over. */
  private final Set<Location> shared = new HashSet<>();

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
    CatchUp catchUp = new CatchUp(lockstep, hint, source, target);
    if (catchUp.interleaves() && !Interleaving.isNeeded(lockstep, source)) {
      return source;
    }
    if (catchUp.hasRunBlock()) {
      catchUp.takeOverValues();
      return source;
    }
    catchUp.run();
    if (catchUp.interleaves()) {
      return Interleaving.start(lockstep, hint, new Stop(source.point(), catchUp.source), target);
    }
    catchUp.forget();
    if (!lockstep.rehearsal().skips()) {
      catchUp.lookAhead();
    }
    return new Stop(source.point(), catchUp.source);
  }

  /**
   * The same at the head of a loop of blocks, where the source only moves to the next block's
   * start.
   *
   * @param shared the target's locations whose values the source has taken over
   */
  record AtHead(Stop source, Set<Location> shared) {
    static AtHead of(Lockstep lockstep, Point.Checkpoint hint, Stop source, Path target) {
      if (hint.done() > 0 || hint.hits().isPresent() || hint.sure() == 0) {
        throw new Unproved(hint.origin(), MISCOUNTS);
      }
      CatchUp catchUp = new CatchUp(lockstep, hint, source, target);
      catchUp.run();
      return new AtHead(new Stop(source.point(), catchUp.source), catchUp.shared);
    }
  }

  /** Before the loop, both get the same junk for each array of its that has no value yet. */
  static Path enter(Point.Checkpoint hint, Path source, Path target) {
    for (Location own : hint.held()) {
      if (own.key() instanceof Variable array
          && array.storage() == Storage.STACK
          && array.type() instanceof Type.Array type) {
        Term junk = target.side().logic().arrays().junk();
        HeldValue value = target.get(own).orElse(new HeldValue(junk, Guard.ALWAYS, type.bytes()));
        Location twin = source.side().location(array);
        target.set(own, value);
        source.set(twin, source.get(twin).orElse(value));
      }
    }
    return source;
  }

  private boolean interleaves() {
    return has(Trait.INTERLEAVES) && hint.sure() > 0 && hint.done() == 0 && hint.hits().isEmpty();
  }

  /** The source has kept step with a block that has loops. */
  private boolean hasRunBlock() {
    Term from = hint.from().apply(target.detached());
    OptionalLong way = logic.distance(course.position(source).extract(0, from.bits()), from);
    return hint.done() > 0
        && !(has(Trait.GOES_BACK) && lockstep.interleavings().isEmpty())
        && way.equals(OptionalLong.of(hint.done() * course.step(source)));
  }

  private void forget() {
    if (hint.done() > 0 || hint.hits().isPresent() || hint.counter().isEmpty()) {
      return;
    }
    Forgetting forgetting = new Forgetting(logic, hint, course, new PathPair(source, target));
    if (has(Trait.FORGETS) && !isUnknown(hint.from().apply(target.detached()))) {
      forgetting.ofPaths(shared, iterations.written(source));
    } else if (has(Trait.NAMES_LEFT)) {
      hint.countdown().ifPresent(forgetting::name);
    } else if (hint.sure() > 0) {
      forgetting.narrow();
    }
  }

  private static boolean isUnknown(Term position) {
    return (position.op() == Op.EXTRACT ? position.operand(0) : position).op() == Op.VARIABLE;
  }

  private void run() {
    learnFacts();
    moveToStart();
    assumeLength();
    learn(state -> hint.isCovered(course, state), MISCOUNTS);
    int assumed = logic.assumptions().size();
    if (hint.sure() > 0) {
      learn(state -> course.has(state.source(), hint.sure()), OVERRUNS);
      takeOverPosition(new PathPair(source, target));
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
        source.set(course.mark(), course.position(source));
      }
      obligations.postpone();
    }
  }

  private boolean has(Trait trait) {
    return hint.traits().contains(trait);
  }

  private void assumeLength() {
    if (has(Trait.MEASURES) && new Repetition(lockstep, head, source).neverLeaves()) {
      Term far = course.span(source, 1L << LOG_MOST_ITERATIONS);
      logic.assumptions().add(guard, course.remaining(source).lessThan(far, true));
    }
  }

  private void useTraits() {
    if (has(Trait.BEGINS)) {
      source.set(course.mark(), course.position(source));
    }
    if (has(Trait.PAGES) && hint.sure() > 0 && !lockstep.rehearsal().skips()) {
      obligations.allow(new Obligations.Prospect(guard, sureAccesses(), true));
    }
  }

  /** Notes what later iterations read, once the position has the term that the target will use. */
  private void lookAhead() {
    if (has(Trait.READS_ON)) {
      iterations.runAhead(source, hint.sure());
    }
    if (has(Trait.READS_AHEAD)) {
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
  }

  private void learn(Function<PathPair, Term> fact, String complaint) {
    lemmas.learn(new PathPair(source, target), fact, complaint);
  }

  /** The target's word must be the low bits of the position. */
  private void moveToStart() {
    Term from = hint.from().apply(target.detached());
    Function<PathPair, Term> isThere =
        state -> {
          Term word = hint.from().apply(state.target().detached());
          return course.position(state.source()).extract(0, word.bits()).equalTo(word);
        };
    Term stays = isThere.apply(new PathPair(source, target));
    if (has(Trait.GOES_BACK)
        && !stays.is(1)
        && (lockstep.rehearsal().skips()
            || new Repetition(lockstep, head, source).changesNothing()
            || mayRepeatBlock(course.exact(from)))) {
      learn(
          state ->
              isThere
                  .apply(state)
                  .or(
                      course.hasPassed(
                          state.source(),
                          course.exact(hint.from().apply(state.target().detached())))),
          STRAYS);
      Term back = course.exact(from);
      // Where an iteration is to come, the position is a value of the counter in any case.
      boolean isValue =
          hint.sure() > 0
              && lemmas.holdsByCases(
                  new PathPair(source, target),
                  state -> isThere.apply(state).not().or(course.has(state.source(), 1)));
      course.moveTo(source, isValue ? back : stays.select(course.position(source), back));
    }
    learn(isThere, STRAYS);
  }

  /** Whether the source is inside the block that it is about to run, and may start that again. */
  private boolean mayRepeatBlock(Term first) {
    int length = interleaves() ? hint.sure() : hint.done();
    return length > 0
        && new Repetition(lockstep, head, source).changesNothingWithin(first, length)
        && lemmas.holdsByCases(
            new PathPair(source, target),
            state -> {
              Path path = state.source();
              Term start = course.exact(hint.from().apply(state.target().detached()));
              return course
                  .distance(path, start, course.position(path))
                  .lessThan(course.span(path, length), true);
            });
  }

  /**
   * Where an iteration is to come, the position is a value of the counter, so its low bits tell.
   */
  private void takeOverPosition(PathPair state) {
    Term from = hint.from().apply(state.target().detached());
    if (!course.position(state.source()).extract(0, from.bits()).equals(from)) {
      course.moveTo(state.source(), course.exact(from));
    }
  }

  /** Those of the next iteration, and perhaps of the one before it. */
  private List<Access> sureAccesses() {
    List<Access> sure = new ArrayList<>(iterations.accessesOf(source, 1));
    if (has(Trait.EARLIER_PAGES)) {
      Term previous = course.after(source, course.position(source), -1);
      learn(
          state -> course.position(state.source()).equalTo(course.first(state.source())).not(),
          "may read ahead of its first iteration");
      sure.addAll(new Repetition(lockstep, head, source).accessesOnTheWay(previous));
    }
    return sure;
  }

  private void runBlock(int count, int assumed) {
    Optional<Term> missing = Optional.empty();
    if (has(Trait.COUNTS_HITS)) {
      missing = Optional.of(missingAfter(hint.hits().orElseThrow(), count));
    } else {
      hint.hits().ifPresent(hits -> learn(state -> hits.isClear(state.target()), SKIPS));
      if (!lockstep.rehearsal().skips()) {
        requireNoExit(new PathPair(source, target), count);
      }
    }
    Term start = course.position(source);
    Path first = source;
    Path last = first;
    Table<Integer, Location, Term> appended = hint.appended().apply(target);
    // A rehearsal only needs to see what the block changes.
    for (int done = lockstep.rehearsal().skips() ? count - 1 : 0; done < count; done++) {
      last = iterations.at(start, done, source);
      source = iterations.throughIteration(last);
      if (!lockstep.rehearsal().skips()) {
        takeOverAppended(last, appended.row(done));
      }
    }
    iterations.at(start, count, source);
    missing.ifPresent(term -> source.set(course.tally().orElseThrow(), term));
    takeOverValues();
    // What the safety of the outermost two says is all that later questions need.
    logic.assumptions().truncate(assumed);
    Course.iterate(head, first);
    Course.iterate(head, last);
    if (!lockstep.rehearsal().skips()) {
      obligations.settle();
    }
  }

  /**
   * Proves that a search for several elements goes on after a block, and gives how many it still
   * misses then. Each iteration counts down what its lane says, and those add up to too few.
   */
  private Term missingAfter(Hits hits, int count) {
    boolean skips = lockstep.rehearsal().skips();
    Location tally = course.tally().orElseThrow();
    Term missing = source.get(tally).orElseThrow().term();
    Term found =
        hits.total(logic, target, skips)
            .filter(any -> count == hits.lanes())
            .orElseThrow(() -> new Unproved(hint.origin(), SKIPS));
    int bits = Math.max(found.bits(), missing.bits());
    learn(state -> found.resize(bits, false).lessThan(missing.resize(bits, false), false), SKIPS);
    if (!skips) {
      requireNone(guard, hits.irregularities(logic, target));
      requireNone(guard, iterations.miscounts(source, tally, hits.misses(target)));
    }
    return missing.subtract(found.resize(missing.bits(), false));
  }

  /** Runs the iterations before the first hit of a block. */
  private void runToFirstHit(Hits hits) {
    int assumed = logic.assumptions().size();
    learn(state -> hits.isClear(state.target()).not(), SKIPS);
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
    Term way =
        count.resize(Course.BITS, false).multiply(Term.constant(course.step(source), Course.BITS));
    course.moveTo(source, position.add(way));
    logic.assumptions().add(guard, course.has(source, 1));
  }

  /** Proves that none of so many iterations leaves the loop, if it is reached and is a miss. */
  private void requireNoExit(PathPair state, int count) {
    Optional<List<PathPair>> cases =
        lemmas.cases(state, hint.from().apply(state.target().detached()));
    if (hint.done() == 0 && cases.isPresent()) {
      for (PathPair each : cases.get()) {
        takeOverPosition(each);
        requireNoExit(each, count);
      }
      return;
    }
    List<Term> misses = hint.hits().map(hits -> hits.misses(state.target())).orElse(List.of());
    List<Term> exits = iterations.exits(state.source(), count);
    for (int at = 0; at < Math.min(count, misses.size()); at++) {
      exits.set(at, exits.get(at).and(misses.get(at)));
    }
    requireNone(state.guard(), exits);
    if (hint.done() == 0) {
      requireNone(state.guard(), hint.hits().orElseThrow().irregularities(logic, state.target()));
    }
  }

  private void requireNone(Guard where, List<Term> faults) {
    // As the lanes of a wide word, each is a question of its own.
    Term all =
        Term.ofLanes(
            Math.max(2, faults.size()),
            at -> Iterables.get(faults, at, Term.FALSE).resize(Long.SIZE, true));
    if (!logic.prover().provesSame(where, Term.constant(0, all.bits()), all, 0, Effort.FULL)) {
      throw Unproved.of(hint.origin(), SKIPS, logic, where, all.equalTo(0));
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

  /** What an iteration appends depends on all before it, so each is compared by itself. */
  private void takeOverAppended(Path before, Map<Location, Term> appended) {
    GuardedWrites writes = new GuardedWrites(logic, guard);
    Comparator<Location> arraysFirst =
        Comparator.comparing(own -> !ByteArrays.isArray(appended.get(own)));
    for (Location own : appended.keySet().stream().sorted(arraysFirst).toList()) {
      Location location = lockstep.source().find(own.key()).orElseThrow();
      HeldValue old = source.get(location).orElseThrow();
      Term term = appended.get(own);
      boolean isAlike =
          ByteArrays.isArray(term)
              ? writes.agree(
                  old.term(),
                  term,
                  before.get(location).map(HeldValue::term).orElse(logic.arrays().undefined()))
              : writes.agree(old.term(), term);
      if (!isAlike && !lockstep.isSame(guard, old, old.with(term), Effort.FULL)) {
        throw differs(location, old.term(), term);
      }
      source.set(location, old.with(logic.name(term)));
    }
  }

  private Unproved differs(Location location, Term ofSource, Term ofTarget) {
    return new Unproved(
        hint.origin(),
        DIFFERS.formatted(location),
        Optional.of(new Unproved.Difference(logic, guard, ofSource, ofTarget)));
  }

  /** The source's location for one of the target's. */
  static Optional<Location> counterpart(Course course, Side source, Location own) {
    return source.find(own.key()).or(course::tally);
  }

  private void takeOver(Location location, Location own, Term term) {
    HeldValue old = source.get(location).orElse(null);
    if (old == null
        || ByteArrays.isArray(old.term()) != ByteArrays.isArray(term)
        || old.term().bits() > term.bits()) {
      return;
    }
    shared.add(own);
    if (old.term().equals(term)) {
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
    boolean isAbsorbing = has(Trait.ABSORBS) && hint.sure() > 0 && hint.done() == 0;
    if (!lockstep.rehearsal().skips()
        && !(isAbsorbing
            && old.term().bits() == term.bits()
            && iterations.isAbsorbed(source, location, taken))
        && !lemmas.agree(both, ofSource, ofTarget)) {
      throw differs(location, ofSource.apply(source).term(), term);
    }
    source.set(location, taken);
  }
}
