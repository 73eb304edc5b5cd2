/**
 * What the editor shows of the compiler's results: hovers, inlay hints, colours, and a {@code
 * Listing} of the assembly or the plain Jasmin.
 */
package org.loops.dsl.ide.lsp.views;
