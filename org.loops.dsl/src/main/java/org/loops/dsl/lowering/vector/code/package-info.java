/**
 * Writes the scalar code around the blocks of a plan: {@code LoopCode} the counts, the tests for
 * overlap and the remainder loop, and {@code StageCode} the loops over blocks of one length.
 */
package org.loops.dsl.lowering.vector.code;
