/**
 * Proves that one program, the target, does what another does, the source. {@code Lockstep} runs
 * the target to its next loop, call or end, lets the source catch up, and compares the two. A loop
 * is proved for all its iterations by a {@code CouplingInvariant}, which {@code InvariantSearch}
 * guesses and {@code LoopProof} checks. Where both programs have the same statement, {@code
 * CutProof} compares them and starts afresh, so that each part is a proof of its own.
 *
 * <p>Vector code has checkpoints, at which {@code CatchUp} runs as many iterations of the source as
 * a block has done, and compares the two. If the block has run-time loops, an {@code Interleaving}
 * runs those iterations side by side instead. Each file says whether it is trusted.
 */
package org.loops.dsl.validator.product;
