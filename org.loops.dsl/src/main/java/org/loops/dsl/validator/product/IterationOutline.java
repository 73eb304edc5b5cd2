package org.loops.dsl.validator.product;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.loops.dsl.validator.execution.Course;
import org.loops.dsl.validator.execution.Frontier;
import org.loops.dsl.validator.execution.Frontier.Stop;
import org.loops.dsl.validator.execution.HeldValue;
import org.loops.dsl.validator.execution.Location;
import org.loops.dsl.validator.execution.Path;
import org.loops.dsl.validator.execution.Point;
import org.loops.dsl.validator.execution.Position;
import org.loops.dsl.validator.execution.Unproved;
import org.loops.dsl.validator.logic.Guard;
import org.loops.dsl.validator.logic.Logic;

/**
 * Runs an iteration of a vector loop of the source, whatever the counts of its inner loops are. At
 * the head of such a loop, each location that it changes gets an unknown. One run of the body from
 * there stands for any round, and another with new unknowns for the last. So all that the iteration
 * does is an instance of what is done here. Trusted.
 */
final class IterationOutline {
  private final Logic logic;
  private final Point.Head outer;
  private final SegmentStops segments;
  private final Function<Stop, List<Stop>> runner;

  /** By the head of each inner loop, the locations that it changes, with values of their kinds. */
  private final Map<Position, Map<Location, HeldValue>> changing = new HashMap<>();

  private final Rounds rounds;

  /** The runner must run the segment that it is given, and may watch that. */
  IterationOutline(
      Logic logic, Point.Head outer, SegmentStops segments, Function<Stop, List<Stop>> runner) {
    this.logic = logic;
    this.outer = outer;
    this.segments = segments;
    this.runner = runner;
    this.rounds = new Rounds(logic.arrays());
  }

  IterationOutline(Logic logic, Point.Head outer, SegmentStops segments) {
    this(logic, outer, segments, segments::run);
  }

  /** The executions that stay in the vector loop. */
  Optional<Path> iterate(Path path) {
    Frontier ends = runUpTo(outer.latch(), new Stop(segments.start(), path));
    return ends.startsAt(outer.latch()) ? Optional.of(ends.takeFirst().path()) : Optional.empty();
  }

  Rounds rounds() {
    return rounds;
  }

  private Frontier runUpTo(Position latch, Stop start) {
    Frontier paths = new Frontier();
    runner.apply(start).forEach(end -> paths.add(end.point(), end.path()));
    while (paths.hasBefore(latch)) {
      Stop stop = paths.takeFirst();
      List<Stop> ends =
          stop.point() instanceof Point.Head head ? loop(head, stop.path()) : runner.apply(stop);
      ends.forEach(end -> paths.add(end.point(), end.path()));
    }
    return paths;
  }

  /** The source ends, so all who enter a loop with one exit come to that. */
  private List<Stop> loop(Point.Head head, Path entry) {
    Map<Location, HeldValue> changed =
        changing.computeIfAbsent(head.position(), key -> new LinkedHashMap<>());
    int known;
    do {
      known = changed.size();
      round(head, entry, changed);
    } while (changed.size() > known);
    Frontier exits = round(head, entry, changed);
    List<Stop> exit = exits.isEmpty() ? List.of() : List.of(exits.takeFirst());
    if (!exits.isEmpty() || changed.size() > known) {
      throw new Unproved(head.origin(), Course.UNEVEN);
    }
    return Lists.transform(exit, each -> new Stop(each.point(), each.path().under(entry.guard())));
  }

  /** Gives the paths that leave the loop, and adds to what it is known to change. */
  private Frontier round(Point.Head head, Path entry, Map<Location, HeldValue> changed) {
    Path start = entry.under(entry.guard());
    changed.forEach((location, like) -> start.set(location, unknown(logic, location, like)));
    Frontier ends = runUpTo(head.latch(), new Stop(head, start));
    List<Path> sources = new ArrayList<>(List.of(entry));
    if (ends.startsAt(head.latch())) {
      runner.apply(ends.takeFirst()).forEach(back -> sources.add(back.path()));
    }
    for (Location location : Sets.filter(changed.keySet(), each -> !each.isUnbounded())) {
      HeldValue unknown = start.get(location).orElseThrow();
      sources.forEach(path -> path.get(location).ifPresent(it -> rounds.add(unknown, it)));
    }
    for (Path back : Iterables.skip(sources, 1)) {
      for (Location location : start.differences(back)) {
        changed.putIfAbsent(location, back.get(location).or(() -> start.get(location)).get());
      }
    }
    return ends;
  }

  /** Anything of that kind. */
  static HeldValue unknown(Logic logic, Location location, HeldValue like) {
    return location.isUnbounded()
        ? HeldValue.of(location.side().unknownInteger())
        : new HeldValue(
            logic.variable(location.toString(), like.term().bits()), Guard.ALWAYS, like.bytes());
  }
}
