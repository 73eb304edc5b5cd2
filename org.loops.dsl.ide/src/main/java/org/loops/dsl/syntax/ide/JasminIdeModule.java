package org.loops.dsl.syntax.ide;

/** The services that only the language server needs. */
public class JasminIdeModule extends AbstractJasminIdeModule {}
