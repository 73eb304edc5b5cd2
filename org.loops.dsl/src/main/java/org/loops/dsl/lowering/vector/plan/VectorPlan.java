package org.loops.dsl.lowering.vector.plan;

import java.util.List;
import org.loops.dsl.lowering.vector.legality.Dependences;
import org.loops.dsl.lowering.vector.legality.Iteration;
import org.loops.dsl.lowering.vector.legality.ReadBoundary;
import org.loops.dsl.lowering.vector.legality.Traversal;

/**
 * How a loop runs: in blocks of the first stage for as long as it can, then in ever smaller ones,
 * and the rest in the plain loop.
 *
 * @param stages none if the loop has too few iterations
 * @param overlaps whether one more block of the first stage, which repeats some iterations, does
 *     the rest
 */
public record VectorPlan(
    Iteration iteration,
    Traversal traversal,
    List<Stage> stages,
    boolean overlaps,
    Limits limits,
    List<Dependences.Hazard> hazards) {
  /**
   * What vector code must leave to the plain loop.
   *
   * @param peeledLast how many of the last iterations it runs
   * @param restores whether one of those follows the vector code with no branch between. An
   *     iteration that sets a variable in memory repairs it if a misspeculated store has hit it
   * @param boundaries where the blocks of a search must stop
   * @param peelsFirst whether it runs the first iteration too
   */
  public record Limits(
      int peeledLast, boolean restores, List<ReadBoundary> boundaries, boolean peelsFirst) {
    public boolean hasChunks() {
      return boundaries.stream().anyMatch(ReadBoundary::isCrossed);
    }
  }

  /**
   * Blocks of one shape.
   *
   * @param iterations the length of a block
   * @param unroll how many blocks the body of the main loop has
   */
  public record Stage(
      int iterations,
      VectorUnit.Layout layout,
      int unroll,
      int accumulators,
      boolean inSourceOrder,
      BlockCode.Estimate estimate) {}
}
