/**
 * Proves that the export functions of a typed program have a meaning for all arguments, and finds
 * the raw memory that they touch. It changes nothing.
 *
 * <p>{@link org.loops.dsl.checks.safety.SafetyChecker} runs each of them on the values of {@code
 * domain}, as the interpreter would on numbers. A call is followed into its callee. A branch gives
 * two paths, which stay apart while they are few. A loop is unrolled while its condition is
 * decided, and otherwise gets an invariant. Wherever the interpreter could stop, the path's facts
 * must rule that out, or there is an alarm. The classes named {@code Effects} are the transfer
 * functions.
 */
package org.loops.dsl.checks.safety;
