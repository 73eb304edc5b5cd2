/**
 * An Xtext resource in, Xtext's issues out, for any host that has run {@code
 * JasminStandaloneSetup}. It has no rule of its own: it hands the host's text to the pipeline, and
 * translates the diagnostics. The command line and {@code loopc lsp} call the pipeline directly.
 */
package org.loops.dsl.xtext;
