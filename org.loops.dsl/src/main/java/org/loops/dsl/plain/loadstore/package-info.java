/**
 * What jasminc compiles for a processor of 32 bits on which only loads and stores touch memory. It
 * computes there on whole registers alone, with one operator in each assignment.
 *
 * <p>{@code MissingPrimitives} and {@code Retyping} leave only what a register of 32 bits can hold,
 * and {@code WholeWords} only operators of that width. {@code LoadStoreSteps} splits a statement,
 * and a trial split of the inlined program shows which ones need that.
 */
package org.loops.dsl.plain.loadstore;
