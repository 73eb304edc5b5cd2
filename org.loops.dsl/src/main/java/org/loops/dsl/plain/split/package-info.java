/**
 * Spells out the statements that jasminc has no instruction for, since it finds no scratch register
 * by itself. A target notes their {@code Obstacles}, and {@code Splitting} breaks each into that
 * target's {@code Steps}.
 */
package org.loops.dsl.plain.split;
