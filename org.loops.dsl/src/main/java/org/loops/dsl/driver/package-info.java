/**
 * Puts the passes together. {@code Driver} takes a file and the options, runs the table in {@code
 * Passes}, and gives a compilation. {@code TreePasses} and {@code MachinePasses} list most of its
 * steps, and {@code Processor} has the target's parts. A pass that needs another, as the vectoriser
 * needs the inliner, is handed it here.
 */
package org.loops.dsl.driver;
