package org.loops.dsl.validator.execution;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.loops.dsl.validator.logic.Guard;

/**
 * The paths of one side that wait to be run. They exclude one another. The earliest point goes
 * first, so that all paths to a join have arrived when it is taken, and go on as one. Trusted.
 */
public final class Frontier {
  /** A path at its point. */
  public record Stop(Point point, Path path) {}

  private final TreeMap<Position, List<Stop>> waiting = new TreeMap<>();

  public void add(Point point, Path path) {
    if (!path.guard().isNever()) {
      waiting
          .computeIfAbsent(point.position(), key -> new ArrayList<>())
          .add(new Stop(point, path));
    }
  }

  public boolean isEmpty() {
    return waiting.isEmpty();
  }

  public boolean hasBefore(Position limit) {
    return !waiting.isEmpty() && waiting.firstKey().compareTo(limit) < 0;
  }

  public boolean startsAt(Position position) {
    return !waiting.isEmpty() && waiting.firstKey().equals(position);
  }

  public Stop takeFirst() {
    return merged(waiting.pollFirstEntry().getValue());
  }

  /** The first, but paths at the head of a loop wait for those that are in an iteration. */
  public Stop takeInnermost() {
    Position first = waiting.firstKey();
    while (waiting.get(first).get(0).point() instanceof Point.Head head) {
      Position next = waiting.higherKey(first);
      if (next == null || next.compareTo(head.latch()) > 0) {
        break;
      }
      first = next;
    }
    return merged(waiting.remove(first));
  }

  /** Merges in an order that depends on the guards alone, so that both sides get the same terms. */
  private static Stop merged(List<Stop> stops) {
    stops.sort(Comparator.comparingInt(stop -> -stop.path().guard().id()));
    stops.subList(1, stops.size()).forEach(other -> stops.get(0).path().merge(other.path()));
    return stops.get(0);
  }

  /** Adds a copy of each of the other's paths, under a changed guard. */
  public void addAll(Frontier other, UnaryOperator<Guard> change) {
    for (List<Stop> stops : other.waiting.values()) {
      stops.forEach(
          stop -> add(stop.point(), stop.path().under(change.apply(stop.path().guard()))));
    }
  }

  /** Takes out the executions that pass a guard. */
  public void remove(Guard taken) {
    change(guard -> guard.andNot(taken));
  }

  private void change(UnaryOperator<Guard> change) {
    Frontier old = new Frontier();
    old.waiting.putAll(waiting);
    waiting.clear();
    addAll(old, change);
  }

  /**
   * Simplifies the guards, now that no execution passes that one. They still exclude one another,
   * and grow only by what is impossible.
   */
  public void exclude(Guard impossible) {
    Guard[] left = {impossible};
    waiting
        .values()
        .forEach(stops -> stops.forEach(stop -> left[0] = left[0].andNot(stop.path().guard())));
    change(
        guard -> {
          Guard simpler = guard.against(guard.or(left[0]).not());
          left[0] = left[0].andNot(simpler);
          return simpler;
        });
  }
}
