/**
 * Decides whether iterations may run at once. {@code IterationReader} runs the inlined body on
 * symbols, which gives an {@code Iteration} with its loads, stores and reductions. {@code
 * Dependences} bounds the length of a block, and {@code ReadAhead} confines speculative loads.
 */
package org.loops.dsl.lowering.vector.legality;
