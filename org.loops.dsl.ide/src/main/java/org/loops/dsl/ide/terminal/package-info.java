/**
 * What a command sees of the world: its caller's files, and the streams on which it gives messages.
 * A command goes through these alone, so that it runs in the resident compiler as it does by
 * itself.
 */
package org.loops.dsl.ide.terminal;
