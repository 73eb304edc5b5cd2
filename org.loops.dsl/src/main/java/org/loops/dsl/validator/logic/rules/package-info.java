/**
 * Takes a term, and gives an equal one in a normal form, so that a source and its compiled code get
 * the same terms and most claims are evident. {@code Normalisation} undoes what selection does,
 * {@code Masks} what vector code does, and {@code Sums} keeps one term for each linear sum. Tests
 * try each rule on all values of small words. All of this is trusted.
 */
package org.loops.dsl.validator.logic.rules;
