/**
 * Proves that the assembly of one compilation does what its source says. It takes the {@code
 * Stages} that the compiler went through, and gives a verdict on each export function. Each {@code
 * Leg} proves one stage against the one before it, by running the two side by side in {@code
 * product}. Only the first stage is believed.
 */
package org.loops.dsl.validator;
