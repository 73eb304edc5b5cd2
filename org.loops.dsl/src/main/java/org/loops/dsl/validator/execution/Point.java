package org.loops.dsl.validator.execution;

import com.google.common.collect.Table;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.loops.dsl.ir.analysis.Checkpoint.Trait;
import org.loops.dsl.term.Term;

/** A place in a program where paths may wait. Two points of one position are the same. Trusted. */
public sealed interface Point {
  Position position();

  /** A point that does something to a path, which then goes on to another. */
  static Point then(Position position, Consumer<Path> action, Point next) {
    return new Code(
        position,
        (path, later) -> {
          action.accept(path);
          later.add(next, path);
        });
  }

  /** Runs a path on from a point, and leaves what becomes of it at later points. */
  interface Step {
    void run(Path path, Frontier next);
  }

  /**
   * Code that needs nothing from the other side.
   *
   * @param doubtful whether a path that gets here may well be impossible, so that it is worth
   *     asking
   */
  record Code(Position position, boolean doubtful, Step step) implements Point {
    public Code(Position position, Step step) {
      this(position, false, step);
    }
  }

  /**
   * The start of each iteration of a run-time loop, whose other points lie between this one and the
   * latch. The way back here leads through the latch alone. All but those and the step are hints.
   *
   * @param names by which the two sides know the loop. Heads are paired if they share one
   * @param conjectures conditions on a path here that may hold in every iteration
   * @param counter the location that moves by a constant in each iteration of a {@code for}
   * @param isLive whether the value of a location here may be used
   * @param course of a source's vector loop. This is no hint
   * @param checkpoint of a target's loop of blocks: where each of its iterations starts
   */
  record Head(
      Position position,
      Origin origin,
      Position latch,
      Step step,
      Set<Object> names,
      Function<Path, List<Term>> conjectures,
      Optional<Location> counter,
      Predicate<Location> isLive,
      Optional<Course> course,
      Optional<Checkpoint> checkpoint)
      implements Point {
    /** That of a loop that has nothing to do with vector code. */
    public Head(
        Position position,
        Origin origin,
        Position latch,
        Step step,
        Set<Object> names,
        Function<Path, List<Term>> conjectures,
        Optional<Location> counter,
        Predicate<Location> isLive) {
      this(
          position,
          origin,
          latch,
          step,
          names,
          conjectures,
          counter,
          isLive,
          Optional.empty(),
          Optional.empty());
    }
  }

  /**
   * Where vector code says how far the source's loop of that name would be. It is all a hint.
   *
   * @param from a position of that loop
   * @param counter the target's location that holds it, unless it is computed
   * @param done how many iterations the target has done from there
   * @param sure so many remain from there, at least
   * @param left the source's loop goes on at least this far, in whole steps
   * @param countdown the target's location that holds that distance
   * @param spare and then for so many iterations more
   * @param hits of a search. If no iteration is {@code done}, it skips those before the first hit
   * @param facts conditions on the target that are worth proving here
   * @param simpler for some of the target's locations, other terms of the same value
   * @param carried what the source then holds, by the target's locations of the same keys
   * @param appended a guess at what the filters hold after each iteration of the block
   * @param held the target's locations that those values are made from
   */
  record Checkpoint(
      Position position,
      Origin origin,
      Object loop,
      Function<Path, Term> from,
      Optional<Location> counter,
      int done,
      int sure,
      Function<Path, Term> left,
      Optional<Location> countdown,
      int spare,
      Set<Trait> traits,
      Optional<Hits> hits,
      Function<Path, List<Term>> facts,
      Function<Path, Map<Location, Term>> simpler,
      Function<Path, Map<Location, HeldValue>> carried,
      Function<Path, Table<Integer, Location, Term>> appended,
      List<Location> held,
      Point next)
      implements Point {
    /** The condition that the source goes on as far as it says. */
    public Term isCovered(Course course, PathPair state) {
      Term distance =
          left.apply(state.target().detached())
              .resize(Course.BITS, false)
              .add(course.span(state.source(), spare));
      return course.covers(state.source(), distance, traits.contains(Trait.COUNTS_ALL));
    }
  }

  /**
   * A place that both sides pass together. All but its position and its next point are hints.
   *
   * @param live the locations that may be read later
   * @param computed those of them whose terms are of no further use
   */
  record Cut(
      Position position,
      Origin origin,
      Object name,
      Supplier<List<Location>> live,
      Supplier<Set<Location>> computed,
      Point next)
      implements Point {}

  /**
   * A call of a function, or anything else whose results the program does not determine. Both sides
   * must make it, with the same arguments, and then get the same results.
   *
   * @param arguments by their keys, of which the target may lack only those that its callee does
   *     not use
   * @param resume takes the results, and gives the point after the call
   * @param optional whether it has no effect beside its results, so that a target may leave it out
   */
  record Call(
      Position position,
      Origin origin,
      String callee,
      Function<Path, Map<Object, HeldValue>> arguments,
      BiFunction<Path, Symbols, Point> resume,
      boolean optional)
      implements Point {}

  /** The return. The target gives each result that its callers use, under the source's key. */
  record End(Position position, Origin origin, Function<Path, Map<Object, HeldValue>> results)
      implements Point {}
}
