/**
 * Puts the passes together. {@link org.loops.dsl.driver.Driver} takes a file and the options, runs
 * the steps that {@code TreePasses} and {@code MachinePasses} list, and gives a compilation. The
 * checkers and plain Jasmin branch off from those steps. A pass that needs another, as the
 * vectoriser needs the inliner, is handed it here.
 */
package org.loops.dsl.driver;
