/**
 * What the compiler tells its user: source positions, coded messages with labelled spans, notes and
 * fixes, and their rendering on a terminal. Every pass reports through one {@code Reporter}.
 */
package org.loops.dsl.diagnostics;
