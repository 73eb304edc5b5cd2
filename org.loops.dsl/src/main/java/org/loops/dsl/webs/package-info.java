/**
 * Takes an inlined program with no dead code, and gives it with one variable for each web: the
 * writes of a name that reach a common read, together with their reads.
 */
package org.loops.dsl.webs;
