/**
 * Turns a failed proof into a message. Nothing here is trusted, since it can make no function
 * validated. {@code WitnessSearch} tries the {@code Guesses} of inputs on the source and, in the
 * {@code Emulator}, on the text, until a {@code SafeRun} shows a difference. {@code Blame} finds
 * the instruction at which that starts, and {@code Explainer} has the words.
 */
package org.loops.dsl.validator.report;
