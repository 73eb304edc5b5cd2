/**
 * Writes a program as one file that Jasmin's own tools take. It takes the lowered program and the
 * transcript of its source, and gives text.
 *
 * <p>What is plain Jasmin already is copied from the source, so that it cannot change on the way.
 * For the rest, {@code Legality} looks at the inlined program for statements that jasminc has no
 * instruction for, {@code Splitting} breaks those into steps, and {@code ExitRemoval} turns exits
 * into structured code. {@code HeldBools} keeps the programmer's flags out of its way, and {@code
 * WideIntegers} keeps bit operators within jasminc's words. {@code ProgramWriter} then prints only
 * what these have touched.
 */
package org.loops.dsl.plain;
