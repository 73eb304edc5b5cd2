/**
 * Decides whether iterations may run at once. {@code IterationReader} runs the inlined body on
 * symbols, which gives an {@code Iteration} with its loads, stores, reductions and filters. {@code
 * Dependences} bounds the length of a block.
 */
package org.loops.dsl.lowering.vector.legality;
