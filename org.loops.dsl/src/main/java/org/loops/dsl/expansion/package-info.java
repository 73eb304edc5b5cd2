/**
 * Does all that happens at compile time. It takes plain Jasmin, and gives the export functions and
 * the local functions that they reach, with every inline call, {@code for} loop, inline variable,
 * register array, {@code #copy} and {@code #spill} gone, no dead code, and one variable for each
 * life of a name. {@link org.loops.dsl.expansion.Expansion} lists the steps.
 */
package org.loops.dsl.expansion;
