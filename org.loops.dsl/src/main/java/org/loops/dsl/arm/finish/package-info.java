/**
 * The steps of Thumb-2 after allocation: shorter and fewer instructions, frames, and the rows for
 * pseudo-instructions.
 */
package org.loops.dsl.arm.finish;
