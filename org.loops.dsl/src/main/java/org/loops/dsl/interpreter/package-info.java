/**
 * The reference meaning of a typed program, before any pass has touched it. It follows the manual
 * step by step and shares with the passes only the meanings of operators and instructions, and
 * which operands are evaluated. Arrays are values, each byte knows whether it was ever set, and
 * whatever Jasmin leaves undefined stops the run with a {@code Refusal} at its source line.
 */
package org.loops.dsl.interpreter;
