package org.loops.dsl.syntax;

/** Registers the language outside Eclipse. */
public class JasminStandaloneSetup extends JasminStandaloneSetupGenerated {}
