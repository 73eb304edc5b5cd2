/**
 * Compiles Jasmin in this process, links the result and calls it. {@code Compiled} and {@code
 * Library} serve tests written in Java; {@code Expectations} reads those written in a {@code .jazz}
 * file.
 */
package org.loops.dsl.tests.harness;
