/**
 * Rewrites loopc's extensions as {@code while}, {@code if}, Jasmin's own {@code for} and
 * assignments. It takes a typed program and gives one without {@code Statement.Extension} and
 * {@code Quantified} nodes.
 *
 * <p>It knows a {@code for} only by its {@code IterationSpace}: {@code CountedLoops} takes those
 * with a counter, and {@code ForEachLoops} all others. Bit patterns have the package {@code bits}.
 *
 * <p>It runs before inlining, so that the result keeps the program's functions. What depends on an
 * {@code inline int} is therefore left as a compile-time {@code if} or as a {@code StaticCheck},
 * which expansion settles. The result serves both outputs; on the way to machine code, {@code
 * LoopTuning} then reshapes its loops.
 */
package org.loops.dsl.lowering;
