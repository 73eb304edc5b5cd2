package org.loops.dsl.lowering.vector;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.loops.dsl.diagnostics.Span;

/**
 * What became of one copy of a {@code #[vector]} loop, for dumps and editors.
 *
 * @param turns how many run at once
 * @param lanes the widths in bits that it computes in, ascending
 * @param registerBits 128 or 256, or 0 if it has too few turns for a vector
 * @param facts the rest of its plan, in words
 */
public record VectorLoop(
    Span span, int turns, List<Integer> lanes, int registerBits, List<String> facts) {
  /** As in {@code 16 × u16}. */
  public String shape() {
    return lanes.isEmpty()
        ? turns + " at once"
        : turns + " × " + lanes.stream().map(bits -> "u" + bits).collect(joining("/"));
  }
}
