/**
 * The language server. {@code JasminLanguageServer} takes the messages, on Xtext's server and its
 * request manager. Xtext's builder and index stay idle: only the front end's walk from an entry
 * file can say what a name means. A message gets there through the {@code Connection}, which reads
 * it, and the {@code Gate}, which keeps the lifecycle.
 *
 * <p>Each edit makes a new {@code Workspace}, a snapshot that requests read without locks. It holds
 * a {@code Build} for each entry file, whose front end and back end run when someone first asks.
 * {@code Publisher} asks after each edit. Every other class answers one kind of request, from a
 * {@code CheckedFile}.
 *
 * <p>No edit is offered untried. A fix or a rewrite is a {@code Proposal}, which {@code FixEdits}
 * makes a {@code Patch}. A {@code Trial} compiles a copy of each program with that, as it does for
 * {@code Rename}.
 */
package org.loops.dsl.ide.lsp;
