/**
 * Takes machine code over values and gives it over registers, or says why the values do not fit. It
 * never spills, and it succeeds whenever no instruction needs more registers than there are.
 *
 * <p>{@code Pressure} counts registers, and gives each function as many as all its callers can
 * spare. Local functions have no fixed convention: callees are allocated first, from one order of
 * preference, so that the sets that they overwrite nest. In a function, {@code Planner} colours the
 * interference graph to need few moves, but may leave gaps. {@code Assignment} then goes through
 * the code and follows the plan where it can; where it cannot, it adds a parallel move. {@code
 * Checker} shares nothing with these, and confirms the result by symbolic execution.
 */
package org.loops.dsl.regalloc;
