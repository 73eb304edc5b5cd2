/**
 * Reads x86-64 assembly back into rows of the table, for the validator, which trusts it. It shares
 * no code with the printer. {@code X86Reader} takes a file apart, {@code Written} reads an operand,
 * and {@code Mnemonics} finds the row. Whatever they do not fully understand is refused.
 */
package org.loops.dsl.x86.read;
