/**
 * Checks the use of misspeculation flags (msfs), and rewrites nothing. {@code MsfCheck} takes the
 * functions, callees first. {@code MsfFlow} follows the msfs through each, and sums it up in an
 * {@code MsfContract} for its callers. The compiler and {@code loopc ct --sct} share this analysis,
 * and {@code MsfPolicy} says where they differ.
 */
package org.loops.dsl.checks.msf;
