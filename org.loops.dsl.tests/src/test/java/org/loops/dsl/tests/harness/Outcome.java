package org.loops.dsl.tests.harness;

import java.math.BigInteger;
import java.util.HexFormat;
import java.util.List;

/**
 * What a call left behind.
 *
 * @param results the results that are no pointers, as unsigned numbers of their declared width
 * @param buffers the content of each buffer argument, in hexadecimal
 */
public record Outcome(List<BigInteger> results, List<String> buffers) {
  /** The first result. */
  public long word() {
    return results.get(0).longValue();
  }

  public byte[] buffer(int index) {
    return HexFormat.of().parseHex(buffers.get(index));
  }
}
