/**
 * The compiler as a whole: {@code Pipeline} runs the passes, which live in the packages below,
 * under {@code Options}, and gives a {@code Compilation}.
 */
package org.loops.dsl;
