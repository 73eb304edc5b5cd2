package org.loops.dsl.syntax;

/** The services of the language that editors and the formatter get from Guice. */
public class JasminRuntimeModule extends AbstractJasminRuntimeModule {}
