package org.loops.dsl.validator.product;

import java.util.Optional;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.product.Frontier.Stop;

/**
 * A {@code for} of the source, for those who want to run it many iterations at a time. Each path
 * that is handed in stands at the loop's head. Trusted.
 */
public interface Course {
  /** The name of the place just before the loop of that name. */
  record Entrance(Object loop) {}

  Term position(Path path);

  /** What each iteration adds to the position. */
  Term step(Path path);

  /** The distance from the position to the far end, unsigned. */
  Term remaining(Path path);

  /** The condition that so many iterations are still to come, if none of them leaves the loop. */
  Term has(Path path, int iterations);

  /** The same for as many as there are whole steps in a distance. It is only used as a lemma. */
  Term covers(Path path, Term distance, boolean exactly);

  /** The condition that an iteration has run and gone on, if another one is still to come. */
  Term hasMoved(Path path);

  /** Takes the present position for the earliest that {@link #hasPassed} knows of. */
  void mark(Path path);

  /** The condition that an iteration has run at that position, and has gone on to the next. */
  Term hasPassed(Path path, Term position);

  /** The start of one iteration, which leaves the position as it is and goes on to that point. */
  Point iteration(Point after);

  /** Takes a path from the end of an iteration to the head. */
  void advance(Path path);

  /** Puts a path at a position where an iteration is to come. */
  void resumeAt(Path path, Term position);

  /** Replaces the position by an equal one, or by one that the loop has passed. */
  void returnTo(Path path, Term position);

  /** Where a quantified loop counts its hits. */
  Optional<Location> tally();

  /** Runs one iteration, and gives the executions that stay in the loop. */
  static Optional<Path> iterate(Point.Head head, Path path) {
    Frontier paths = new Frontier();
    Point end = new Point.Code(head.latch(), (last, next) -> {});
    paths.add(head.course().orElseThrow().iteration(end), path.under(path.guard()));
    while (paths.hasBefore(head.latch())) {
      Stop stop = paths.takeFirst();
      if (!(stop.point() instanceof Point.Code code)) {
        throw new Unproved(head.origin(), "comes from a vector loop that holds a call or a loop");
      }
      code.step().run(stop.path(), paths);
    }
    return paths.startsAt(head.latch()) ? Optional.of(paths.takeFirst().path()) : Optional.empty();
  }
}
