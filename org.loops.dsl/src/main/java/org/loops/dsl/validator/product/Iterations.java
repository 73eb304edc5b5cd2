package org.loops.dsl.validator.product;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.google.common.graph.Traverser;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.execution.Access;
import org.loops.dsl.validator.execution.Course;
import org.loops.dsl.validator.execution.Frontier;
import org.loops.dsl.validator.execution.Frontier.Stop;
import org.loops.dsl.validator.execution.HeldValue;
import org.loops.dsl.validator.execution.Location;
import org.loops.dsl.validator.execution.Obligations;
import org.loops.dsl.validator.execution.Path;
import org.loops.dsl.validator.execution.Point;
import org.loops.dsl.validator.logic.Guard;
import org.loops.dsl.validator.logic.Logic;
import org.loops.dsl.validator.logic.Prover.Effort;

/**
 * Runs iterations of a vector loop of the source, from a path at its head. The caller has proved
 * that they exist, so none of them tests for the end. Trusted.
 */
final class Iterations {
  private final Lockstep lockstep;
  private final Logic logic;
  private final Obligations obligations;
  private final Point.Head head;
  private final Course course;

  Iterations(Lockstep lockstep, Point.Head head) {
    this.lockstep = lockstep;
    this.logic = lockstep.logic();
    this.obligations = lockstep.obligations();
    this.head = head;
    this.course = head.course().orElseThrow();
  }

  /** Moves a path on to the iteration that comes so many after a position. */
  Path at(Term start, int iterations, Path path) {
    course.moveTo(path, course.after(path, start, iterations));
    return path;
  }

  /** The end of an iteration that is known to stay in the loop. */
  Path throughIteration(Path path) {
    return Course.iterate(head, path).orElse(path).under(path.guard());
  }

  /** The locations that an iteration changes. */
  List<Location> written(Path source) {
    Obligations.Mark start = obligations.mark();
    List<Location> written =
        new IterationOutline(logic, head, new SegmentStops(head))
            .iterate(source)
            .orElse(source)
            .differences(source);
    obligations.reset(start);
    return written;
  }

  /** Notes the accesses of iterations that the source is yet to do, and that the last is safe. */
  void runAhead(Path source, int iterations) {
    Optional<Path> next = Optional.of(source.under(source.guard()));
    int assumed = logic.assumptions().size();
    for (int done = 0; done < iterations && next.isPresent(); done++) {
      logic.assumptions().truncate(assumed);
      next = Course.iterate(head, at(course.position(source), done, next.get()));
    }
  }

  /** Those that so many iterations would make, if none of them left the loop. */
  List<Access> accessesOf(Path source, int iterations) {
    Obligations.Mark start = obligations.mark();
    Optional<Path> next = Optional.of(source.under(source.guard()));
    for (int done = 0; done < iterations && next.isPresent(); done++) {
      next =
          Course.iterate(head, at(course.position(source), done, next.get().under(source.guard())));
    }
    List<Access> accesses = obligations.allowedSince(start);
    obligations.reset(start);
    return accesses;
  }

  /**
   * Whether the next iteration does the same with another value in a location. Lanes of bytes start
   * a minimum at 255, which is as good as 1000 once any byte has come.
   */
  boolean isAbsorbed(Path source, Location location, HeldValue other) {
    Guard guard = source.guard();
    Path changed = source.under(guard);
    changed.set(location, other);
    Obligations.Mark start = obligations.mark();
    Frontier real = Course.ends(head, source);
    List<Object> observed =
        List.of(obligations.allowedSince(start), obligations.assumedSince(start, guard));
    obligations.reset(start);
    Frontier instead = Course.ends(head, changed);
    boolean isAlike =
        observed.equals(
            List.of(obligations.allowedSince(start), obligations.assumedSince(start, guard)));
    obligations.reset(start);
    while (isAlike && !real.isEmpty() && !instead.isEmpty()) {
      isAlike = areSame(real.takeFirst(), instead.takeFirst());
    }
    return isAlike && real.isEmpty() && instead.isEmpty();
  }

  private boolean areSame(Stop real, Stop instead) {
    Guard guard = real.path().guard();
    return real.point().position().equals(instead.point().position())
        && guard == instead.path().guard()
        && real.path().differences(instead.path()).stream()
            .allMatch(
                each -> {
                  Optional<HeldValue> one = real.path().get(each);
                  Optional<HeldValue> two = instead.path().get(each);
                  return one.isPresent()
                      && two.isPresent()
                      && one.get().defined().implies(two.get().defined())
                      && lockstep.isSame(guard, one.get(), two.get(), Effort.FULL);
                });
  }

  /**
   * For each of so many iterations, a condition that holds if it is the first to leave the loop. An
   * iteration is taken to be safe only in its own condition.
   */
  List<Term> exits(Path source, int iterations) {
    return faults(source, iterations, path -> {}, (done, staying) -> Term.FALSE);
  }

  /**
   * The same for a search that counts hits down, where it is also a fault to take another number
   * off than the lane says. What an iteration does with 2 missing, it does with any more than it
   * finds.
   */
  List<Term> miscounts(Path source, Location tally, List<Term> misses) {
    Term two = Term.constant(2, source.get(tally).orElseThrow().term().bits());
    return faults(
        source,
        misses.size(),
        path -> path.set(tally, two),
        (done, staying) ->
            staying.get(tally).orElseThrow().term().equalTo(two).xor(misses.get(done)));
  }

  private List<Term> faults(
      Path source, int iterations, Consumer<Path> before, BiFunction<Integer, Path, Term> isWrong) {
    List<Term> faults = new ArrayList<>();
    Path path = source.under(source.guard());
    Term first = course.position(path);
    Set<Term> ofPosition = Sets.newHashSet(Term.parts(List.of(first)));
    for (int done = 0; done < iterations; done++) {
      Obligations.Mark start = obligations.mark();
      before.accept(path);
      Optional<Path> staying = Course.iterate(head, path);
      Guard stays = staying.map(Path::guard).orElse(Guard.NEVER);
      Term fault =
          source
              .guard()
              .andNot(stays)
              .against(stays)
              .term()
              .or(isWrong.apply(done, staying.orElse(path)));
      for (Term fact : obligations.assumedSince(start, source.guard())) {
        fault = !fault.is(0) && isOnData(fact, ofPosition) ? fault.and(fact) : fault;
      }
      faults.add(fault);
      obligations.reset(start);
      path = at(first, done + 1, staying.orElse(path).under(source.guard()));
    }
    return faults;
  }

  /** Whether it is about something that was loaded, such as the index into a table. */
  private static boolean isOnData(Term fact, Set<Term> ofPosition) {
    Iterable<Term> parts =
        Traverser.<Term>forGraph(part -> ofPosition.contains(part) ? List.of() : part.operands())
            .breadthFirst(fact);
    return Iterables.any(parts, part -> part.op() == Op.FUNCTION && !ofPosition.contains(part));
  }
}
