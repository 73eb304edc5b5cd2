/**
 * Files as the editor has them, before any name is resolved: their {@code Texts}, tokens and syntax
 * trees, positions in them, and a {@code Patch} of edits.
 */
package org.loops.dsl.ide.lsp.text;
