/**
 * Source files in; a typed {@code Program}, a symbol index and diagnostics out.
 *
 * <p>{@code require} is textual, so names are resolved in one walk from the entry file, in the
 * order of the text. The walk goes on after an error with the next statement or item. A name whose
 * declaration was wrong stays known, so that its uses raise no further errors, and a function with
 * an error is left out of the program together with its callers.
 *
 * <p>Each reader types one kind of syntax. {@code Readers} stacks them in the order of their
 * packages: {@code context}, {@code expressions}, {@code annotations}, {@code operations}, {@code
 * loops}, {@code patterns} and {@code statements}. None imports a later one, or this package.
 */
package org.loops.dsl.frontend;
