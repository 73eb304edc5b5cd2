/**
 * The language server. {@code JasminLanguageServer} takes each message, on Xtext's request manager,
 * to the sub-package that answers it: {@code assist}, {@code navigation}, {@code views} or {@code
 * edits}. These read a {@code workspace}, which is made of {@code text}. After each edit, {@code
 * Publisher} sends the diagnostics.
 *
 * <p>Xtext's builder and index stay idle, since only the front end's walk from an entry file can
 * say what a name means.
 */
package org.loops.dsl.ide.lsp;
