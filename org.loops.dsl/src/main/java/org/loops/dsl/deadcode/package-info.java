/**
 * Takes an inlined program, and gives it without what no export function needs. It runs again after
 * the memory pass, which leaves addresses that nothing reads.
 */
package org.loops.dsl.deadcode;
