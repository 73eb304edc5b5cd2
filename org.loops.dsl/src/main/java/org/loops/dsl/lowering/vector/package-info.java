/**
 * Rewrites each {@code #[vector]} loop as vector intrinsics, followed by the plain loop for the
 * turns that remain. It takes and gives a typed program.
 *
 * <ol>
 *   <li><b>Legality.</b> The body is inlined, and {@code TurnReader} runs it on symbols. That gives
 *       one turn as a graph of values, with its loads, stores and reductions. {@code Dependences}
 *       says how many turns may run at once, and which addresses must be compared first. {@code
 *       ReadAhead} confines the loads that the plain loop might not make.
 *   <li><b>Plan.</b> {@code Narrowing} moves each value into the narrowest lanes that hold the bits
 *       that matter. {@code VectorPlanner} counts the instructions of each candidate, and takes the
 *       cheapest that fits the free registers.
 *   <li><b>Code.</b> {@code BlockCode} makes the instructions of one block of turns, {@code
 *       Schedule} orders them, and {@code LoopCode} puts the blocks into loops and tails.
 * </ol>
 *
 * <p>The low halves of a block's registers hold its first turns, and the high halves the rest. So
 * 256-bit code is 128-bit code that runs twice, and only loads and stores cross the halves.
 */
package org.loops.dsl.lowering.vector;
