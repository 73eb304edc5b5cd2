/**
 * Reads the instructions of x86-64 for the validator, which trusts it. {@code OperandReader} reads
 * an operand, and {@code Mnemonics} finds the row.
 */
package org.loops.dsl.x86.read;
