/**
 * What the validator reasons with: terms in a normal form, the guards of paths, arrays and memory
 * as terms, and a prover. Nothing here knows a program. {@code Logic} holds the parts for one
 * proof.
 *
 * <p>Most claims are evident, since the {@code rules} give equal code equal terms. For the rest,
 * {@code Prover} compares arrays by their words, words by their smallest different parts, and hands
 * the {@code solver} those parts with the premises that bear on them. Samples and heuristics choose
 * the parts and the premises, and a wrong choice can only make a proof fail.
 */
package org.loops.dsl.validator.logic;
