/**
 * Text in, syntax tree out. {@code Jasmin.xtext} is the grammar, from which the build generates the
 * lexer, the parser and the classes of {@code syntax.ast}.
 *
 * <p>The compiler enters through {@code SourceParser}, which drives the generated parser without
 * Guice and always gives a complete tree: it cuts out what does not parse. The formatter and
 * Xtext's editor services use the same parser in the usual way, through the Guice modules.
 */
package org.loops.dsl.syntax;
