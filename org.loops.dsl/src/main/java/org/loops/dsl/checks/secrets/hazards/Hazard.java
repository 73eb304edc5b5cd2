package org.loops.dsl.checks.secrets.hazards;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.analysis.Bounds;

/**
 * How a variable can bring a mispredicted path to bytes that are not its value.
 *
 * @param strays whether it may be a slice that lies outside the array it was cut from
 * @param unwritten the bytes that may still hold what they held before an {@code ArrayInit}. A word
 *     counts as one
 */
public record Hazard(boolean strays, ImmutableRangeSet<Integer> unwritten) {
  public static final Hazard NONE = new Hazard(false, ImmutableRangeSet.of());

  static Hazard unwritten(Type type) {
    int bytes = type instanceof Type.Array array ? array.bytes() : 1;
    return NONE.withUnwritten(span(0, bytes));
  }

  public boolean hasUnwritten() {
    return !unwritten.isEmpty();
  }

  Hazard join(Hazard other) {
    return equals(other)
        ? this
        : new Hazard(strays || other.strays, unwritten.union(other.unwritten));
  }

  Hazard straying(boolean does) {
    return new Hazard(does, unwritten);
  }

  /** Of that many bytes, from the offset on. */
  Hazard part(int offset, int bytes) {
    return withUnwritten(Bounds.moved(unwritten, offset, offset + bytes, -offset));
  }

  /** With these bytes replaced by those of a value. */
  Hazard withPart(int offset, int bytes, Hazard value) {
    return withUnwritten(
        unwritten
            .difference(span(offset, bytes))
            .union(Bounds.moved(value.unwritten, 0, Integer.MAX_VALUE, offset)));
  }

  private Hazard withUnwritten(ImmutableRangeSet<Integer> bytes) {
    return new Hazard(strays, bytes);
  }

  private static ImmutableRangeSet<Integer> span(int offset, int bytes) {
    return ImmutableRangeSet.of(Range.closedOpen(offset, offset + bytes));
  }
}
