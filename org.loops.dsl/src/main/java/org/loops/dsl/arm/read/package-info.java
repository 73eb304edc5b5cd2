/**
 * Reads the instructions of Thumb-2 for the validator, which trusts it. {@code ArmDialect} follows
 * what spans several instructions, {@code ArmMnemonics} finds the row of one, and {@code
 * ArmOperands} reads an operand.
 */
package org.loops.dsl.arm.read;
