/**
 * The patterns of Thumb-2. Each gives the last instruction of an expression as a {@code LastStep},
 * which may then be made conditional. Only comparisons, carries and intrinsics write the flags.
 * {@code Fusion} afterwards joins instructions of neighbouring statements.
 */
package org.loops.dsl.arm.select;
