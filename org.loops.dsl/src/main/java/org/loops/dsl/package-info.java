/**
 * The Java API: {@code Pipeline} compiles a file under {@code Options}, and gives a {@code
 * Compilation}. The work is done in {@code driver} and the packages of the passes.
 */
package org.loops.dsl;
