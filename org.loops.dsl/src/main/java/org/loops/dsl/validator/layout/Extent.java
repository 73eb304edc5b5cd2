package org.loops.dsl.validator.layout;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.Logic;

/**
 * Some bytes of a region, which is the frame, a parameter or a global. The start may be unknown, so
 * an extent remembers the one that it was cut from: {@code a[i:4]} is apart from {@code b} because
 * {@code a} is, and apart from {@code a[i + 4:4]} because the two starts differ by a constant.
 *
 * @param start its distance from the start of the region
 * @param whole an extent that contains it. Only a whole region has none
 */
record Extent(Logic logic, Object region, Term start, long bytes, Optional<Extent> whole) {
  Extent part(Term offset, long size) {
    return offset.is(0) && size == bytes ? this : at(start.add(offset), size);
  }

  /** Bytes that lie somewhere in this extent. */
  Extent at(Term first, long size) {
    return new Extent(logic, region, first, size, Optional.of(this));
  }

  /** The same, at a start that equals no other. */
  Extent anywhere(long size) {
    return at(logic.variable("somewhere", start.bits()), size);
  }

  /** This one, and then each that contains it. */
  List<Extent> outwards() {
    return Stream.iterate(this, each -> each != null, each -> each.whole.orElse(null)).toList();
  }

  /** The smallest of {@link #outwards} that passes the test. */
  Optional<Extent> first(Predicate<Extent> test) {
    for (Extent each = this; each != null; each = each.whole.orElse(null)) {
      if (test.test(each)) {
        return Optional.of(each);
      }
    }
    return Optional.empty();
  }

  /** How far it starts behind the other, if that is a constant. */
  OptionalLong from(Extent other) {
    return region.equals(other.region) ? logic.distance(start, other.start) : OptionalLong.empty();
  }

  boolean coincides(Extent other) {
    return bytes == other.bytes && from(other).equals(OptionalLong.of(0));
  }

  boolean isWithin(Extent other) {
    return first(
            each ->
                each.from(other).stream().anyMatch(at -> at >= 0 && at <= other.bytes - each.bytes))
        .isPresent();
  }

  boolean mayOverlap(Extent other) {
    return region.equals(other.region)
        && first(mine -> other.first(mine::isEvidentlyApart).isPresent()).isEmpty();
  }

  private boolean isEvidentlyApart(Extent other) {
    OptionalLong at = from(other);
    return at.isPresent() && (at.getAsLong() >= other.bytes || at.getAsLong() <= -bytes);
  }

  /** Extents that cover what is left of this one without the other. */
  List<Extent> without(Extent other) {
    OptionalLong at = other.from(this);
    if (isWithin(other)) {
      return List.of();
    }
    if (at.isEmpty() || isEvidentlyApart(other)) {
      return List.of(this);
    }
    List<Extent> rest = new ArrayList<>();
    long end = at.getAsLong() + other.bytes;
    if (at.getAsLong() > 0) {
      rest.add(sibling(0, at.getAsLong()));
    }
    if (end < bytes) {
      rest.add(sibling(end, bytes - end));
    }
    return rest;
  }

  /** Both as one, if the other follows this one in the same whole. */
  Optional<Extent> joined(Extent other) {
    return whole.isPresent()
            && whole.equals(other.whole)
            && other.from(this).equals(OptionalLong.of(bytes))
        ? Optional.of(sibling(0, bytes + other.bytes))
        : Optional.empty();
  }

  private Extent sibling(long offset, long size) {
    return whole.orElse(this).at(start.add(offset), size);
  }
}
