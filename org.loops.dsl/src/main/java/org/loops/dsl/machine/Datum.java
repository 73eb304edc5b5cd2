package org.loops.dsl.machine;

import org.loops.dsl.ir.Global;

/** A global as it is emitted: under an assembly-local symbol, at an alignment in bytes. */
public record Datum(String symbol, Global global, int alignment) {}
