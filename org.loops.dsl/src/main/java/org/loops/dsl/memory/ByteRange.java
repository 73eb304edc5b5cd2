package org.loops.dsl.memory;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.loops.dsl.ir.analysis.Sum;

/**
 * Some bytes of a region. A range that starts at a run-time index remembers the range that it was
 * cut from, which it cannot leave in a safe program. So after {@code p = a[0:4]}, the slice {@code
 * p[i:2]} is known not to overlap {@code a[4:4]}.
 */
record ByteRange(Sum<SymbolicValue> start, long size, Optional<ByteRange> enclosure) {

  static ByteRange at(long offset, long size) {
    return new ByteRange(Sum.constant(offset), size, Optional.empty());
  }

  ByteRange part(long offset, long bytes) {
    return new ByteRange(start.plus(offset), bytes, enclosure);
  }

  ByteRange part(Sum<SymbolicValue> offset, long bytes) {
    return new ByteRange(start.plus(offset), bytes, Optional.of(this));
  }

  /** The same bytes, of which no more is known than that they are in a region of that size. */
  ByteRange withinAllOf(long regionSize) {
    return new ByteRange(start, size, Optional.of(at(0, regionSize)));
  }

  boolean isSameAs(ByteRange other) {
    return size == other.size && start.equals(other.start);
  }

  boolean mayOverlap(ByteRange other) {
    for (ByteRange mine : outwards()) {
      for (ByteRange theirs : other.outwards()) {
        if (mine.isComparableTo(theirs)
            && (mine.end() <= theirs.first() || theirs.end() <= mine.first())) {
          return false;
        }
      }
    }
    return true;
  }

  boolean contains(ByteRange other) {
    for (ByteRange theirs : other.outwards()) {
      if (isComparableTo(theirs) && first() <= theirs.first() && theirs.end() <= end()) {
        return true;
      }
    }
    return false;
  }

  /** At least the bytes of this range that are not in the other. */
  List<ByteRange> without(ByteRange other) {
    if (other.contains(this)) {
      return List.of();
    }
    if (!isComparableTo(other) || !mayOverlap(other)) {
      return List.of(this);
    }
    return Stream.of(
            part(0, other.first() - first()), part(other.end() - first(), end() - other.end()))
        .filter(rest -> rest.size > 0)
        .toList();
  }

  /** The one range that is exactly these two, if there is one. */
  Optional<ByteRange> joined(ByteRange other) {
    if (!isComparableTo(other)
        || !enclosure.equals(other.enclosure)
        || end() < other.first()
        || other.end() < first()) {
      return Optional.empty();
    }
    long from = Math.min(first(), other.first());
    return Optional.of(part(from - first(), Math.max(end(), other.end()) - from));
  }

  /** The smallest range around this one that depends on no value made at that time or later. */
  ByteRange asKnownBefore(int time) {
    ByteRange known = this;
    for (ByteRange each : outwards()) {
      if (SymbolicValue.madeAt(each.start) >= time) {
        known = each.enclosure.orElseThrow();
      }
    }
    return known;
  }

  private List<ByteRange> outwards() {
    if (enclosure.isEmpty()) {
      return List.of(this);
    }
    List<ByteRange> chain = new ArrayList<>(List.of(this));
    chain.addAll(enclosure.get().outwards());
    return chain;
  }

  private boolean isComparableTo(ByteRange other) {
    return start.terms().equals(other.start.terms());
  }

  private long first() {
    return start.constant();
  }

  private long end() {
    return start.constant() + size;
  }
}
