/**
 * Tells a debugger where the source's variables are, under {@code -g}. It changes no instruction.
 *
 * <p>{@link org.loops.dsl.backend.debug.DebugNotes} follows a program through the passes. The tree
 * says which lives of variables have the source's values at each statement, and the allocator which
 * registers hold those at each instruction. Both are noted under a {@code Site} of their own, which
 * is known by its identity, and which later passes hand on to whatever they make of its
 * instruction. A variable that is in doubt has no location, and shows as optimized out.
 */
package org.loops.dsl.backend.debug;
