/**
 * Completion and signature help. Code that is being typed rarely parses, so both work from the
 * {@code TokensBefore} the cursor and the names in {@code Scope}.
 */
package org.loops.dsl.ide.lsp.assist;
