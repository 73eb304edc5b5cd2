/**
 * Quick fixes, rewrites, renaming and formatting. A fix is a {@code Proposal} until a {@code Trial}
 * has compiled a patched copy of each program that has its files. {@code Rename} uses the same
 * trial.
 */
package org.loops.dsl.ide.lsp.edits;
