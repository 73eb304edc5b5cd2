/**
 * Takes a laid-out program and gives instructions over virtual registers, in blocks. {@code
 * Statements} walks each function in source order, and deals with control flow, calls and
 * intrinsics. For each word and each bool it asks the target's {@code WordPatterns}. A bool
 * variable has no register: it is a condition, and stays valid until an instruction writes a flag
 * that it reads.
 */
package org.loops.dsl.backend.select;
