package org.loops.dsl.lowering;

import org.loops.dsl.ir.BitBuild;

/** Forwards to the class of this name in {@code bits}. */
final class BitBuilds {
  private BitBuilds() {}

  static void lower(BitBuild pattern, LoweredBlock out) {
    org.loops.dsl.lowering.bits.BitBuilds.lower(pattern, out);
  }
}
