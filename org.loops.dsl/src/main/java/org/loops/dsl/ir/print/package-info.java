/**
 * Writes the tree as Jasmin, for dumps, messages and plain Jasmin. {@code Printer} is the way in.
 */
package org.loops.dsl.ir.print;
