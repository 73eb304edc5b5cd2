/**
 * Proves that one program, the target, does what another does, the source. Each is given as {@code
 * Point}s that run {@code Path}s on symbols, and nothing here knows whether it is a tree or
 * assembly. {@code Lockstep} runs the target to its next loop, call or end, lets the source catch
 * up, and compares the two. A loop is proved for all its iterations by a {@code CouplingInvariant},
 * which {@code InvariantSearch} guesses and {@code LoopProof} checks.
 *
 * <p>Vector code has checkpoints, at which {@code CatchUp} runs as many iterations of the source as
 * a block has done, and compares the two. Each file says whether it is trusted.
 */
package org.loops.dsl.validator.product;
