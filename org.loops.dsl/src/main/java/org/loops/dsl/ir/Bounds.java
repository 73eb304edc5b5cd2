package org.loops.dsl.ir;

import java.math.BigInteger;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Refusal;

/** The check of a constant index. */
public final class Bounds {
  private Bounds() {}

  /** The byte at which a part starts. Refuses a part that does not lie wholly in its array. */
  public static int offset(Place.Part part, BigInteger index, Site site) {
    Variable array = part.variable();
    int size = ((Type.Array) array.type()).bytes();
    BigInteger offset = index.multiply(BigInteger.valueOf(part.scale()));
    if (offset.signum() >= 0 && offset.compareTo(BigInteger.valueOf(size - part.bytes())) <= 0) {
      return offset.intValue();
    }
    String message =
        "index %s is out of bounds: it takes bytes %s to %s of `%s`, which has %s"
            .formatted(
                index, offset, offset.add(BigInteger.valueOf(part.bytes() - 1L)), array, size);
    throw new Refusal(
        site.diagnostic(Code.OUT_OF_BOUNDS, part.span(), message)
            .label(array.declaration(), "declared as `%s`".formatted(array.type())));
  }
}
