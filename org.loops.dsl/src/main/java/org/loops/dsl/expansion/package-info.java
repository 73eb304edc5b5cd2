/**
 * Inlines, unrolls and folds. It takes lowered IR, and gives the export functions and the local
 * functions that they still call, with no inline call, {@code for} loop, register array or {@code
 * #copy}.
 *
 * <p>One walk does all this, since each part feeds the others. An index into a register array is
 * known only once its loop is unrolled, and a cell of an {@code inline} array can in turn bound a
 * loop. So the walk itself takes register arrays apart, in bodies and in signatures alike.
 */
package org.loops.dsl.expansion;
