/**
 * What all readers share. {@code Context} takes their diagnostics, {@code Names} has the scopes,
 * and {@code Transcriber} notes how the source is spelled, for plain Jasmin. {@code SymbolIndex}
 * keeps what each name means, for the editor. Nothing here types syntax.
 */
package org.loops.dsl.frontend.context;
