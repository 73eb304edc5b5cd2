/**
 * Reads assembly back into rows of a target's table, for the validator, which trusts it. It shares
 * no code with the printer. {@code ListingReader} takes a file apart into labels, directives, data
 * and instructions, and the target's {@code Dialect} finds the rows. Whatever they do not fully
 * understand is refused.
 */
package org.loops.dsl.machine.read;
