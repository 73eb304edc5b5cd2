/**
 * Rewrites each {@code #[vector]} loop as vector intrinsics, followed by the plain loop for the
 * iterations that remain. {@code Vectorisation} takes and gives a typed program. {@code
 * LoopVectoriser} inlines one loop's body, and takes it through {@code legality}, {@code plan} and
 * {@code code}, which share the values of {@code graph}.
 *
 * <p>A <i>block</i> is the iterations that run at once, and a <i>stream</i> is the accesses whose
 * addresses differ only by constants. Vector code only moves the loop's <i>position</i> forward.
 */
package org.loops.dsl.lowering.vector;
