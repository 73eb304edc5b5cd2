/**
 * Prints plain Jasmin. {@code ProgramWriter} copies from the source whatever has not changed, so
 * that it cannot change on the way, and prints only the rest from the tree.
 */
package org.loops.dsl.plain.text;
