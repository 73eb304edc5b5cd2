/**
 * Tests of the language server, which runs as a process of its own. {@code Editor} and {@code
 * Buffer} play the editor's part; they need only LSP4J, so that the benchmark can use them too.
 */
package org.loops.dsl.tests.lsp;
