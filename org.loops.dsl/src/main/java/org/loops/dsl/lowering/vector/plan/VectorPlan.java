package org.loops.dsl.lowering.vector.plan;

import java.util.List;
import org.loops.dsl.lowering.vector.legality.Dependences;
import org.loops.dsl.lowering.vector.legality.Iteration;
import org.loops.dsl.lowering.vector.legality.ReadAhead;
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
    ReadAhead.Limits limits,
    List<Dependences.Hazard> hazards) {
  /** Blocks of so many iterations. */
  public record Stage(
      int iterations,
      VectorUnit.Layout layout,
      BlockCode.Tuning tuning,
      BlockCode.Estimate estimate) {}
}
