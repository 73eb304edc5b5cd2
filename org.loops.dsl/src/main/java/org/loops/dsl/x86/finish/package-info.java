/**
 * Takes allocated code and gives it as the processor runs it: rows of the table alone, with unwind
 * rules between them. Each public class is one step from machine code to machine code, so that the
 * verifier sees every instruction that is added. The steps shorten the code, lay out the frames,
 * add what enters and leaves them, expand the pseudo-instructions and place the jumps.
 */
package org.loops.dsl.x86.finish;
