package org.loops.dsl.ir;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import java.math.BigInteger;
import org.loops.dsl.diagnostics.Code;

/** Constant byte offsets in an array, and the check of a constant index. */
public final class Bounds {
  private Bounds() {}

  /** The byte at which a part starts. Refuses a part that does not lie wholly in its array. */
  public static int offset(Place.Part part, BigInteger index, Site site) {
    if (fits(part, index)) {
      return index.intValue() * part.scale();
    }
    Variable array = part.variable();
    throw site.refusal(Code.OUT_OF_BOUNDS, part.span(), excess(part, index))
        .label(array.declaration(), "declared as `%s`".formatted(array.type()));
  }

  public static boolean fits(Place.Part part, BigInteger index) {
    BigInteger offset = index.multiply(BigInteger.valueOf(part.scale()));
    return offset.signum() >= 0
        && offset.compareTo(BigInteger.valueOf(size(part) - part.bytes())) <= 0;
  }

  /** Says how an index does not fit. */
  public static String excess(Place.Part part, BigInteger index) {
    BigInteger offset = index.multiply(BigInteger.valueOf(part.scale()));
    BigInteger last = offset.add(BigInteger.valueOf(part.bytes() - 1L));
    return "index %s is out of bounds: it takes bytes %s to %s of `%s`, which has %s"
        .formatted(index, offset, last, part.variable(), size(part));
  }

  /** Those of the byte offsets from {@code from} up to {@code to}, each moved by the distance. */
  public static ImmutableRangeSet<Integer> moved(
      ImmutableRangeSet<Integer> bytes, int from, int to, int distance) {
    ImmutableRangeSet.Builder<Integer> moved = ImmutableRangeSet.builder();
    for (Range<Integer> each : bytes.subRangeSet(Range.closedOpen(from, to)).asRanges()) {
      moved.add(Range.closedOpen(each.lowerEndpoint() + distance, each.upperEndpoint() + distance));
    }
    return moved.build();
  }

  private static int size(Place.Part part) {
    return ((Type.Array) part.variable().type()).bytes();
  }
}
