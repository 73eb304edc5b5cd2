/**
 * JSON-RPC with the editor. {@code Connection} reads the messages, {@code Lifecycle} refuses those
 * that are out of order or unknown, and {@code ClientFeatures} says what the editor can do.
 */
package org.loops.dsl.ide.lsp.protocol;
