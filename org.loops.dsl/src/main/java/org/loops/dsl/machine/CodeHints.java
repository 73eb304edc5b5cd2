package org.loops.dsl.machine;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What the compiler says about its assembly, to guide a proof that believes none of it. Nothing
 * here depends on a line's number, so the hints stay good for a file that is edited within its
 * blocks.
 *
 * @param functions by their names
 * @param dataLabels by the symbol of each {@link Datum}
 */
public record CodeHints(Map<String, OfFunction> functions, Map<String, String> dataLabels) {

  /**
   * A word crosses in a register, and a bool as its lowest bit, as a test of the flags or as an
   * immediate.
   *
   * @param loops for each edge within a loop of the source, the number of the innermost one
   * @param rotated the loops that are tested before they are entered, and then at their bottom
   */
  public record OfFunction(
      String label,
      List<Operand> parameters,
      List<Operand> results,
      StackUse stack,
      Map<Edge, Integer> loops,
      Set<Integer> rotated) {}

  /**
   * The variables start {@code distance} bytes below the caller's stack pointer, rounded down to a
   * multiple of {@code rounding}.
   *
   * @param alignment what the function needs of the caller's stack pointer
   * @param probed how far below the caller's stack pointer the last probe is, or 0 without probes
   * @param depth the bytes that the function and its callees use
   */
  public record StackUse(long distance, int rounding, int alignment, long probed, long depth) {}

  /** The blocks of a function's text end after each jump and before each jump's target. */
  public record Edge(int from, int to) {}
}
