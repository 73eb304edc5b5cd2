package org.loops.dsl.machine;

import java.util.Map;
import org.loops.dsl.ir.Variable;

/**
 * A function's own stack variables: {@code size} bytes from the stack pointer, which must be so
 * aligned.
 */
public record Frame(int size, int alignment, Map<Variable, Integer> offsets) {}
