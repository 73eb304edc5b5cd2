/**
 * Decides whether some conditions on words can hold together. {@code Solver} is the way in. It
 * tries {@code IntegerReading}, which reads sums and comparisons as inequalities on integers for
 * {@code IntegerSearch} and its simplex {@code Tableau}, and {@code Circuit}, which reads every
 * operation as gates for Sat4j. Nothing here knows a guard or an array.
 */
package org.loops.dsl.validator.logic.solver;
