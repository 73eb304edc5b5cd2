/**
 * Checks the use of misspeculation flags, and rewrites nothing.
 *
 * <p>It reads the inlined program without its dead code, because the rules are about the branches
 * and the registers that remain. Whether an {@code if} is a branch at all, which cell {@code m[i]}
 * names, and whether two conditions are the same can each depend on an {@code inline} argument or
 * on the turn of an unrolled loop.
 */
package org.loops.dsl.checks.flags;
