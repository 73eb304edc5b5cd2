/**
 * Bit-vector terms, in which the meaning of each operator and each instruction is written once. A
 * meaning is a function on {@code Term}s. Given constants, it folds to constants, which is how the
 * interpreter runs it. Given the variables of a {@code TermPool}, it builds a graph that an
 * analysis can read, with known bits and a range at each node.
 */
package org.loops.dsl.term;
