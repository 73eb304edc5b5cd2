package org.loops.dsl.validator.execution;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.execution.Frontier.Stop;

/**
 * A {@code for} of the source, for those who want to run it many iterations at a time. Each path
 * that is handed in stands at the loop's head. Its position is an exact, signed number of {@link
 * #BITS}, so it never wraps, and the loop ends once that has come to the bound. Trusted.
 */
public interface Course {
  int BITS = 72;

  String UNEVEN = "comes from a vector loop whose iterations may take different ways through it";

  /** The name of the place just before a loop, with the way into it as a course. */
  record Entrance(Object loop, Supplier<Point> steps) {
    public static Optional<Entrance> at(Point point, Object loop) {
      Set<Object> names = point instanceof Point.Head head ? head.names() : Set.of();
      return Streams.stream(Iterables.filter(names, Entrance.class))
          .filter(each -> each.loop.equals(loop))
          .findAny();
    }
  }

  Term position(Path path);

  /** Puts a path at a position, which it must have or have passed. */
  void moveTo(Path path, Term position);

  /** The position that the low bits of a word stand for, as a value of the loop's counter. */
  Term exact(Term word);

  /** That of the first iteration. */
  Term first(Path path);

  /** The nearest position that is not visited. */
  Term bound(Path path);

  /** What each iteration adds to the position. */
  long step(Path path);

  /** The earliest position that {@link #hasPassed} knows of. */
  Location mark();

  /** The start of one iteration, which leaves the position as it is and goes on to that point. */
  Point iteration(Point after);

  /** Where a quantified loop counts its hits. */
  Optional<Location> tally();

  /** How far the second position is after the first, which may be negative. */
  default Term distance(Path path, Term from, Term to) {
    return step(path) < 0 ? from.subtract(to) : to.subtract(from);
  }

  default Term remaining(Path path) {
    return distance(path, position(path), bound(path));
  }

  /** The length of so many steps. */
  default Term span(Path path, long steps) {
    return Term.constant(steps, BITS).multiply(Term.constant(Math.abs(step(path)), BITS));
  }

  /** The position so many iterations after another. */
  default Term after(Path path, Term position, long iterations) {
    return position.add(Term.constant(iterations, BITS).multiply(Term.constant(step(path), BITS)));
  }

  /** The condition that so many iterations are still to come, if none of them leaves the loop. */
  default Term has(Path path, int iterations) {
    return iterations == 0
        ? Term.TRUE
        : span(path, iterations - 1L).lessThan(remaining(path), true);
  }

  /** The same for as many as there are whole steps in a distance. It is only a lemma. */
  default Term covers(Path path, Term way, boolean exactly) {
    Term most = remaining(path).add(span(path, 1)).add(-1);
    if (exactly) {
      return way.equalTo(most).or(way.equalTo(0).and(has(path, 1).not()));
    }
    return way.is(0) ? Term.TRUE : most.lessThan(way, true).not();
  }

  /** The condition that an iteration has run at that position, and has gone on to the next. */
  default Term hasPassed(Path path, Term position) {
    Term way = distance(path, path.get(mark()).orElseThrow().term(), position);
    Term isVisited =
        span(path, 1).is(1) ? Term.TRUE : way.remainder(span(path, 1), true).equalTo(0);
    return way.isNegative()
        .not()
        .and(isVisited)
        .and(distance(path, position(path), position).isNegative());
  }

  /** Runs one iteration, and gives the executions that stay in the loop. */
  static Optional<Path> iterate(Point.Head head, Path path) {
    Frontier ends = ends(head, path);
    if (ends.hasBefore(head.latch())) {
      throw new Unproved(head.origin(), "comes from a vector loop that has a loop or a call");
    }
    return ends.startsAt(head.latch()) ? Optional.of(ends.takeFirst().path()) : Optional.empty();
  }

  /** The same, with those that leave it. All stop once one is at a run-time loop. */
  static Frontier ends(Point.Head head, Path path) {
    Frontier paths = new Frontier();
    Point end = new Point.Code(head.latch(), (last, next) -> {});
    paths.add(head.course().orElseThrow().iteration(end), path.under(path.guard()));
    while (paths.hasBefore(head.latch())) {
      Stop stop = paths.takeFirst();
      if (!(stop.point() instanceof Point.Code code)) {
        paths.add(stop.point(), stop.path());
        break;
      }
      code.step().run(stop.path(), paths);
    }
    return paths;
  }
}
