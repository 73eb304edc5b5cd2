package org.loops.dsl.ir.analysis;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import java.math.BigInteger;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/** Constant byte offsets in an array, and the check of a constant index. */
public final class Bounds {
  private Bounds() {}

  /** The byte at which a part starts. Refuses a part that does not lie wholly in its array. */
  public static int offset(Place.Part part, BigInteger index, Site site) {
    if (part.fitsAt(index)) {
      return index.intValue() * part.scale();
    }
    Variable array = part.variable();
    throw site.refusal(Code.OUT_OF_BOUNDS, part.span(), excess(part, index))
        .label(array.declaration(), "declared as `%s`".formatted(array.type()));
  }

  /** Says how an index does not fit. */
  public static String excess(Place.Part part, BigInteger index) {
    BigInteger offset = index.multiply(BigInteger.valueOf(part.scale()));
    BigInteger last = offset.add(BigInteger.valueOf(part.bytes() - 1L));
    return "index %s is out of bounds: it takes bytes %s to %s of `%s`, which has %s"
        .formatted(
            index, offset, last, part.variable(), ((Type.Array) part.variable().type()).bytes());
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
}
