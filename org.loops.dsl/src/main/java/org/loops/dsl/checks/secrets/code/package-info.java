/**
 * Confirms that the finished machine code leaks no secret where the source does not. {@code
 * MachineCheck} takes the instructions that are about to be printed. {@code TaintFlow} follows the
 * secrets through registers, flags and stack words, and knows an instruction only by its terms.
 * Whether a cell of an array gives a secret, it asks the analysis of the source, since slots are
 * shared and indices are unknown. In return it confirms that no store puts a secret where the
 * source has a public value.
 */
package org.loops.dsl.checks.secrets.code;
