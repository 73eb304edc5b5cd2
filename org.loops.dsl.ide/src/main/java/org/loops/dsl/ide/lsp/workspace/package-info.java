/**
 * What the compiler makes of the files. Each edit gives a new {@code Workspace}, a snapshot with a
 * {@code Build} for each entry file. Its front end and back end run when a request first needs
 * them. A request starts from a {@code CheckedFile}.
 */
package org.loops.dsl.ide.lsp.workspace;
