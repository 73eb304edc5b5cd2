package org.loops.dsl.validator.product;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.execution.Course;
import org.loops.dsl.validator.execution.Frontier;
import org.loops.dsl.validator.execution.Frontier.Stop;
import org.loops.dsl.validator.execution.Location;
import org.loops.dsl.validator.execution.Obligations;
import org.loops.dsl.validator.execution.Path;
import org.loops.dsl.validator.execution.Point;
import org.loops.dsl.validator.execution.Position;
import org.loops.dsl.validator.execution.Unproved;
import org.loops.dsl.validator.logic.Guard;
import org.loops.dsl.validator.logic.Prover.Effort;

/**
 * Runs the iterations of a block side by side, as vector code does: each segment once for every
 * lane, and then the next. An inner loop of the source thus becomes one loop for all lanes, which
 * {@link LoopProof} proves against the target's. {@link Independence} shows that this order gives
 * the source's results.
 *
 * <p>Between segments, a lane's private values wait in locations of their own. All lanes must come
 * to the same stops. Trusted.
 */
final class Interleaving {
  private final Lockstep lockstep;
  private final Point.Checkpoint hint;
  private final Point.Head outer;
  private final SegmentStops segments;
  private final Set<Location> shared;
  private final Set<Location> own;

  /** Its points lie below this, so that they meet no others. */
  private final Position section;

  private final Term end;

  private Interleaving(
      Lockstep lockstep,
      Point.Checkpoint hint,
      Stop source,
      SegmentStops segments,
      Set<Location> shared,
      Set<Location> own) {
    this.lockstep = lockstep;
    this.hint = hint;
    this.outer = (Point.Head) source.point();
    this.segments = segments;
    this.shared = shared;
    this.own = own;
    this.section = outer.position().child(lockstep.nextSection());
    Course course = outer.course().orElseThrow();
    this.end = course.after(source.path(), course.position(source.path()), hint.sure());
  }

  /** Whether the next iteration has a run-time loop. */
  static boolean isNeeded(Lockstep lockstep, Stop source) {
    SegmentStops segments = new SegmentStops((Point.Head) source.point());
    learn(lockstep, source, segments);
    return segments.hasLoops();
  }

  private static Path learn(Lockstep lockstep, Stop source, SegmentStops segments) {
    Obligations.Mark mark = lockstep.obligations().mark();
    Optional<Path> after =
        new IterationOutline(lockstep.logic(), (Point.Head) source.point(), segments)
            .iterate(source.path());
    lockstep.obligations().reset(mark);
    return after.orElse(source.path());
  }

  /** Sets out on as many iterations as the checkpoint is sure of, which must be proved to exist. */
  static Stop start(Lockstep lockstep, Point.Checkpoint hint, Stop source, Path target) {
    SegmentStops segments = new SegmentStops((Point.Head) source.point());
    Set<Location> shared =
        LaneSearch.shared(hint, target, source.path(), learn(lockstep, source, segments));
    Independence lanes = new Independence(lockstep, source, hint.sure(), segments, shared);
    Interleaving all = new Interleaving(lockstep, hint, source, segments, shared, lanes.own());
    Path path = source.path().under(source.path().guard());
    for (int lane = 0; lane < hint.sure(); lane++) {
      for (Location each : lanes.own()) {
        path.clear(each);
        lanes.starts().get(lane).get(each).ifPresent(value -> path.set(each, value));
      }
      all.save(lane, path);
    }
    return new Stop(all.point(Collections.nCopies(hint.sure(), segments.start())), path);
  }

  Point.Checkpoint hint() {
    return hint;
  }

  Set<Location> shared() {
    return shared;
  }

  Set<Location> own() {
    return own;
  }

  /** The point at which each lane is at its own one. */
  private Point point(List<Point> points) {
    Point first = points.get(0);
    Position position = first.position().below(section);
    if (first.position().equals(outer.latch())) {
      return Point.then(position, this::finish, outer);
    }
    if (first.position().compareTo(outer.latch()) > 0) {
      throw new Unproved(outer.origin(), Course.UNEVEN);
    }
    Point.Step step = (path, next) -> run(points, path, next);
    if (!(first instanceof Point.Head head)) {
      return new Point.Code(position, step);
    }
    lockstep.interleavings().put(position, this);
    return new Point.Head(
        position,
        head.origin(),
        head.latch().below(section),
        step,
        head.names(),
        state -> head.conjectures().apply(load(0, state)),
        head.counter().map(counter -> counter.inLane(0)),
        head.isLive());
  }

  /** The first lane chooses the ways, and the others must follow it. */
  private void run(List<Point> points, Path start, Frontier next) {
    for (Stop leader : segment(0, points.get(0), start)) {
      List<Point> reached = new ArrayList<>(List.of(leader.point()));
      Path path = leader.path();
      for (int lane = 1; lane < points.size(); lane++) {
        Stop end = follow(leader, segment(lane, points.get(lane), path));
        reached.add(end.point());
        path = end.path().under(leader.path().guard());
      }
      next.add(point(reached), path);
    }
  }

  private Stop follow(Stop leader, List<Stop> ends) {
    Guard guard = leader.path().guard();
    return ends.stream()
        .filter(end -> end.point().position().equals(leader.point().position()))
        .filter(
            end -> lockstep.logic().prover().refutes(guard.andNot(end.path().guard()), Effort.FULL))
        .findFirst()
        .orElseThrow(() -> new Unproved(outer.origin(), Course.UNEVEN));
  }

  private List<Stop> segment(int lane, Point point, Path path) {
    Path start = load(lane, path);
    List<Stop> ends = segments.run(new Stop(point, start));
    for (Stop end : ends) {
      if (!Sets.union(own, shared).containsAll(start.differences(end.path()))) {
        throw new Unproved(outer.origin(), Course.UNEVEN);
      }
      save(lane, end.path());
    }
    return ends;
  }

  /** What the last lane has is what the last iteration leaves. */
  private void finish(Path path) {
    own.forEach(each -> path.move(each.inLane(hint.sure() - 1), each));
    for (int lane = 0; lane < hint.sure(); lane++) {
      for (Location each : own) {
        path.clear(each.inLane(lane));
      }
    }
    outer.course().orElseThrow().moveTo(path, end);
  }

  private Path load(int lane, Path path) {
    Path copy = path.under(path.guard());
    own.forEach(each -> copy.move(each.inLane(lane), each));
    return copy;
  }

  private void save(int lane, Path path) {
    own.forEach(each -> path.move(each, each.inLane(lane)));
  }
}
