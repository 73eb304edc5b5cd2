/**
 * Takes a function with labelled exits, which Jasmin lacks, and gives one with only branches and
 * loops. {@code ExitRemoval} is the entry. {@code LostBools} then finds the bools that the added
 * signals would overwrite.
 */
package org.loops.dsl.plain.exits;
