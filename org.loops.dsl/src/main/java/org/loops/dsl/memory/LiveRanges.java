package org.loops.dsl.memory;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A set of moments in a function, as disjoint ranges that include both ends. */
final class LiveRanges {
  private final NavigableMap<Integer, Integer> ends = new TreeMap<>();

  void add(int from, int to) {
    int start = from;
    int end = to;
    for (var met = ends.floorEntry(end);
        met != null && met.getValue() >= start;
        met = ends.floorEntry(end)) {
      start = Math.min(start, met.getKey());
      end = Math.max(end, ends.remove(met.getKey()));
    }
    ends.put(start, end);
  }

  void addAll(LiveRanges other) {
    other.ends.forEach(this::add);
  }

  boolean overlaps(LiveRanges other) {
    if (other.ends.size() < ends.size()) {
      return other.overlaps(this);
    }
    for (Map.Entry<Integer, Integer> range : ends.entrySet()) {
      Map.Entry<Integer, Integer> last = other.ends.floorEntry(range.getValue());
      if (last != null && last.getValue() >= range.getKey()) {
        return true;
      }
    }
    return false;
  }
}
