/**
 * Confirms that the finished machine code leaks no secret where the source does not. It takes the
 * instructions that are about to be printed, and follows the secrets through registers and flags by
 * the rows of the instruction table alone. Whether a load gives a secret, it asks the analysis of
 * the source, since slots are shared and indices are unknown. In return it confirms that no store
 * puts a secret where the source has a public value.
 */
package org.loops.dsl.checks.secrets.code;
