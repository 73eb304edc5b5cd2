package org.loops.dsl.memory;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Variable;

/**
 * The bytes that an array variable stands for, and those of them that no longer hold its value.
 *
 * @param offsets the bitwise or of the offsets of the stack arrays that the value has been in,
 *     which bounds its alignment
 */
record View(Region region, ByteRange range, List<Clobber> clobbers, int offsets) {
  /**
   * Past this many, a clobber counts for all of its writer's bytes, so that unrolled code stays
   * linear.
   */
  private static final int PIECES = 64;

  /** Bytes that were written through another name. */
  record Clobber(ByteRange range, Variable writer, Span write) {
    Clobber in(ByteRange other) {
      return new Clobber(other, writer, write);
    }
  }

  static View intact(Region region, ByteRange range) {
    return new View(region, range, List.of(), 0);
  }

  View alsoAt(int otherOffsets) {
    return new View(region, range, clobbers, offsets | otherOffsets);
  }

  /** Whether there is another view, and it is of the same bytes. */
  boolean isAt(View other) {
    return other != null && region == other.region && range.isSameAs(other.range);
  }

  View narrowedTo(ByteRange part) {
    List<Clobber> inside = clobbers.stream().filter(each -> each.range().mayOverlap(part)).toList();
    return new View(region, part, inside, offsets);
  }

  /** After a write of {@code hit}, through a variable that stands for {@code around}. */
  View clobberedBy(Clobber hit, ByteRange around) {
    if (!range.mayOverlap(hit.range())) {
      return this;
    }
    Clobber added = clobbers.size() < PIECES ? hit : hit.in(around);
    List<Clobber> all = new ArrayList<>();
    for (Clobber earlier : clobbers) {
      if (earlier.range().contains(hit.range())) {
        return this;
      }
      Optional<ByteRange> both = earlier.range().joined(added.range());
      if (both.isPresent()) {
        added = earlier.in(both.get());
      } else if (!added.range().contains(earlier.range())) {
        all.add(earlier);
      }
    }
    all.add(added);
    return new View(region, range, all, offsets);
  }

  View clobberedBy(List<Clobber> hits) {
    View view = this;
    for (Clobber hit : hits) {
      view = view.clobberedBy(hit, hit.range());
    }
    return view;
  }

  /** After these bytes have been given this variable's own value. */
  View restoredIn(ByteRange part) {
    if (clobbers.isEmpty()) {
      return this;
    }
    List<Clobber> left = new ArrayList<>();
    for (Clobber each : part.contains(range) ? List.<Clobber>of() : clobbers) {
      each.range().without(part).stream()
          .filter(range::mayOverlap)
          .forEach(rest -> left.add(each.in(rest)));
    }
    return new View(region, range, left, offsets);
  }
}
