/**
 * Types the matches and constructions of bit patterns. {@code PatternReader} gives a statement for
 * each, and {@code InlineWidths} settles widths that are known only after inlining.
 */
package org.loops.dsl.frontend.patterns;
