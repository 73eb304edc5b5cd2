/**
 * Takes the typed program, and gives a warning for each access that the constant bounds of its
 * loops take out of its array. It runs in every compilation, so it is one walk and has no false
 * alarms: it tries the first and the last iteration, and only on accesses that every iteration
 * makes.
 */
package org.loops.dsl.checks.bounds;
