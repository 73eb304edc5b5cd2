package org.loops.dsl.validator.product;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.loops.dsl.validator.execution.Course;
import org.loops.dsl.validator.execution.Frontier;
import org.loops.dsl.validator.execution.Frontier.Stop;
import org.loops.dsl.validator.execution.Point;
import org.loops.dsl.validator.execution.Position;
import org.loops.dsl.validator.execution.Unproved;

/**
 * Cuts an iteration of a vector loop at its run-time loops. A segment is the code from one stop to
 * the next ones. The stops are the heads, latches and exits of those loops, the branches that lead
 * to them, and the joins behind them. They are learnt from one iteration and then fixed, so that
 * all later runs are cut alike. Trusted.
 */
final class SegmentStops {
  private final Point.Head outer;
  private final Set<Position> stops = new HashSet<>();
  private boolean hasLoops;
  private boolean isFixed;

  SegmentStops(Point.Head outer) {
    this.outer = outer;
    stops.add(outer.latch());
  }

  /** The first point of an iteration. Its last is at the latch. */
  Point start() {
    return outer.course().orElseThrow().iteration(new Point.Code(outer.latch(), (last, no) -> {}));
  }

  boolean hasLoops() {
    return hasLoops;
  }

  void fix() {
    isFixed = true;
  }

  /** Runs a copy of the path through the segment that starts at its point. */
  List<Stop> run(Stop start) {
    Frontier paths = new Frontier();
    List<Stop> ends = new ArrayList<>();
    step(start.point()).run(start.path().under(start.path().guard()), paths);
    Position fork = start.point().position();
    while (!paths.isEmpty()) {
      Stop stop = paths.takeFirst();
      fork = paths.isEmpty() && ends.isEmpty() ? stop.point().position() : fork;
      if (!isFixed && stop.point() instanceof Point.Head inner) {
        hasLoops = true;
        stops.addAll(List.of(inner.position(), inner.latch()));
      } else if (!isFixed && !ends.isEmpty()) {
        stops.add(stop.point().position());
      }
      if (stops.contains(stop.point().position())
          || stop.point().position().compareTo(outer.latch()) > 0) {
        ends.add(stop);
      } else if (stop.point() instanceof Point.Code code) {
        code.step().run(stop.path(), paths);
      } else {
        throw new Unproved(outer.origin(), Course.UNEVEN);
      }
    }
    if (!isFixed && ends.size() > 1) {
      stops.add(fork);
    }
    return ends;
  }

  private Point.Step step(Point point) {
    if (point instanceof Point.Code code) {
      return code.step();
    }
    if (point instanceof Point.Head head) {
      return head.step();
    }
    throw new Unproved(outer.origin(), Course.UNEVEN);
  }
}
