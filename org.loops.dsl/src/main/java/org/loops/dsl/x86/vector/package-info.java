/**
 * Writes the blocks of a vector loop as AVX2 intrinsics. {@code Avx2} is the way in. {@code
 * Narrowing} moves each value into the narrowest lanes that hold the bits that matter, {@code
 * Avx2Blocks} selects instructions, {@code Hoisting} weighs them and gives registers to invariants,
 * and {@code InstructionWriter} orders them.
 *
 * <p>The low halves of a block's registers hold its first iterations, and the high halves the rest.
 * So 256-bit code is 128-bit code that runs twice, and only loads and stores cross the halves.
 */
package org.loops.dsl.x86.vector;
