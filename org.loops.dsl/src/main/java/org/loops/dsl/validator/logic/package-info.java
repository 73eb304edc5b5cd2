/**
 * What the validator reasons with: terms in a normal form, the guards of paths, arrays and memory
 * as terms, and a prover. Nothing here knows a program. {@code Logic} holds the parts for one
 * proof.
 */
package org.loops.dsl.validator.logic;
