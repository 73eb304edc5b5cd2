/**
 * Definitions, references, outlines and folds. {@code Mentions} finds a name in all programs of the
 * workspace.
 */
package org.loops.dsl.ide.lsp.navigation;
