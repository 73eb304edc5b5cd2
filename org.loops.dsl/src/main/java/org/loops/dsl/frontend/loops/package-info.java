/**
 * Types counted, for-each and quantified loops, and their exits. On the finished body of a
 * function, {@code EarlyStops} decides which conditions stop early, and {@code LoopWrites} and
 * {@code ElementReads} check the uses of loop variables.
 */
package org.loops.dsl.frontend.loops;
