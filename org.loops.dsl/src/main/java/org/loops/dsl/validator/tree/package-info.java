/**
 * The meaning of the tree, on symbols: a function of any stage as the points of one side of a
 * proof. {@code TreeProgram} enters and leaves it, {@code Control} and {@code ForLoops} follow its
 * statements, {@code Expressions} and {@code Places} give values, and a {@code Residence} says
 * which variables are in memory. Inline calls and unrolled loops are simply run. All of this is
 * trusted.
 */
package org.loops.dsl.validator.tree;
