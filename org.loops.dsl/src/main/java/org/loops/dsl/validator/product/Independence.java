package org.loops.dsl.validator.product;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.execution.Course;
import org.loops.dsl.validator.execution.Frontier.Stop;
import org.loops.dsl.validator.execution.HeldValue;
import org.loops.dsl.validator.execution.Location;
import org.loops.dsl.validator.execution.Obligations;
import org.loops.dsl.validator.execution.Path;
import org.loops.dsl.validator.execution.Point;
import org.loops.dsl.validator.execution.Unproved;
import org.loops.dsl.validator.logic.ByteArrays;
import org.loops.dsl.validator.logic.Fold;
import org.loops.dsl.validator.logic.Logic;

/**
 * Proves that the segments of some consecutive iterations may run in any order that keeps the order
 * within each iteration. It runs the iterations one after the other, each in an {@link
 * IterationOutline}, and each segment with new unknowns in the locations that the iterations share.
 *
 * <ul>
 *   <li>In a shared array, no iteration may write what another one reads or writes.
 *   <li>A shared word must be a reduction: all segments fold something into it by one commutative
 *       operation, and nothing else depends on it.
 *   <li>Any other location is private. An iteration starts with what those before it have left.
 * </ul>
 *
 * <p>Trusted, but any choice of the shared locations is sound.
 */
final class Independence {
  private static final String INTERFERES = "may run iterations side by side that share %s";

  private final Lockstep lockstep;
  private final Logic logic;
  private final Point.Head head;
  private final SegmentStops segments;
  private final Set<Location> shared;
  private final boolean proves;

  private final List<Path> starts = new ArrayList<>();
  private final List<TouchedBytes> footprints = new ArrayList<>();
  private final Set<Location> own = new LinkedHashSet<>();
  private final Map<Location, Fold> folds = new HashMap<>();

  /** Returns if it has the proof, for so many iterations from that path at the loop's head. */
  Independence(
      Lockstep lockstep, Stop source, int iterations, SegmentStops segments, Set<Location> shared) {
    this.lockstep = lockstep;
    this.logic = lockstep.logic();
    this.head = (Point.Head) source.point();
    this.segments = segments;
    this.shared = shared;
    this.proves = !lockstep.rehearsal().skips();
    segments.fix();
    Obligations.Mark mark = lockstep.obligations().mark();
    run(source.path(), iterations);
    lockstep.obligations().reset(mark);
    TouchedBytes.clash(logic, source.path().guard(), footprints).ifPresent(this::fail);
  }

  /** The locations of which each iteration needs its own. */
  Set<Location> own() {
    return own;
  }

  /** For each iteration, a path with what it finds in those. */
  List<Path> starts() {
    return starts;
  }

  /** Whether a word comes out the same if iterations are done twice. */
  boolean isIdempotent(Location word) {
    return !folds.containsKey(word) || folds.get(word).isIdempotent();
  }

  private void run(Path first, int iterations) {
    IterationOutline outline = new IterationOutline(logic, head, segments, this::segment);
    Course course = head.course().orElseThrow();
    Path path = first.under(first.guard());
    for (int done = 0; done < iterations; done++) {
      course.moveTo(path, course.after(path, course.position(first), done));
      own.addAll(first.differences(path));
      starts.add(path);
      footprints.add(new TouchedBytes(logic));
      path =
          outline
              .iterate(path)
              .filter(end -> end.guard() == first.guard())
              .orElseThrow(() -> new Unproved(head.origin(), Course.UNEVEN));
    }
    own.removeAll(shared);
  }

  private List<Stop> segment(Stop stop) {
    Path start = stop.path().under(stop.path().guard());
    Map<Term, Location> unknowns = new HashMap<>();
    for (Location location : shared) {
      start.set(
          location, IterationOutline.unknown(logic, location, start.get(location).orElseThrow()));
      unknowns.put(start.get(location).orElseThrow().term(), location);
    }
    Obligations.Mark mark = lockstep.obligations().mark();
    List<Stop> ends = segments.run(new Stop(stop.point(), start));
    List<HeldValue> results = new ArrayList<>();
    lockstep
        .obligations()
        .observedSince(mark, start.guard())
        .forEach(term -> results.add(HeldValue.of(term)));
    List<Term> folded = new ArrayList<>();
    for (Stop end : ends) {
      results.add(HeldValue.of(end.path().guard().term()));
      for (Location location : start.differences(end.path())) {
        own.add(location);
        Optional<HeldValue> value = end.path().get(location);
        value.ifPresent(each -> results.add(HeldValue.of(each.defined().term())));
        if (!shared.contains(location)) {
          value.ifPresent(results::add);
        } else if (proves) {
          Term old = start.get(location).orElseThrow().term();
          Term now = value.orElseThrow(() -> refuse(location)).term();
          folded.addAll(
              (ByteArrays.isArray(old) ? writes(location, old, now) : folds(location, old, now))
                  .orElseThrow(() -> refuse(location)));
        }
      }
    }
    if (proves) {
      Iterables.getLast(footprints).addReads(results, folded, unknowns).ifPresent(this::fail);
    }
    return ends;
  }

  private Optional<List<Term>> writes(Location array, Term old, Term now) {
    return Optional.of(List.of(now))
        .filter(any -> Iterables.getLast(footprints).addWrites(array, old, now));
  }

  private Optional<List<Term>> folds(Location word, Term old, Term now) {
    Optional<Fold> fold =
        (folds.containsKey(word) ? Stream.of(folds.get(word)) : Fold.all())
            .filter(each -> each.contributions(old, now).isPresent())
            .findFirst();
    fold.ifPresent(each -> folds.put(word, each));
    return fold.flatMap(each -> each.contributions(old, now));
  }

  private void fail(Location location) {
    throw refuse(location);
  }

  private Unproved refuse(Location location) {
    return new Unproved(head.origin(), INTERFERES.formatted(location));
  }
}
