package org.loops.dsl.x86.vector;

import org.loops.dsl.lowering.vector.graph.AccessStream;

/**
 * How the iterations of one block lie in registers. Lanes of a given width take as many registers,
 * called parts, as they need. With 8 iterations a half, 32-bit lanes take two parts, 16-bit lanes
 * one, and bytes leave the top of each half unused.
 *
 * @param perHalf how many iterations a 128-bit half holds
 * @param descending whether the first lane holds the last iteration
 */
record BlockShape(int perHalf, int halves, boolean descending) {
  static final int HALF_BYTES = 16;
  static final int HALF_BITS = 128;

  int iterations() {
    return perHalf * halves;
  }

  int bits() {
    return HALF_BITS * halves;
  }

  int parts(int laneBits) {
    return Math.max(1, perHalf * laneBits / HALF_BITS);
  }

  /** How many lanes of each half of a part are in use. */
  int lanes(int laneBits) {
    return Math.min(perHalf, HALF_BITS / laneBits);
  }

  /** The lane width at which the block fills exactly one register. */
  int maskLane() {
    return HALF_BITS / perHalf;
  }

  /** Which iteration of the block has that rank, which counts a half's lanes through all parts. */
  int iteration(int half, int rankInHalf) {
    int rank = half * perHalf + rankInHalf;
    return descending ? iterations() - 1 - rank : rank;
  }

  /** How far an address moves from one lane to the next. */
  int spacing(AccessStream stream) {
    return descending ? -stream.stride() : stream.stride();
  }
}
