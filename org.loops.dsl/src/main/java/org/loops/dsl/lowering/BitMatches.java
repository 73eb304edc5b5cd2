package org.loops.dsl.lowering;

import org.loops.dsl.ir.BitMatch;

/** Forwards to the class of this name in {@code bits}. */
final class BitMatches {
  private BitMatches() {}

  static void lower(BitMatch pattern, LoweredBlock out) {
    org.loops.dsl.lowering.bits.BitMatches.lower(pattern, out);
  }
}
