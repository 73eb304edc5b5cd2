package org.loops.dsl.lowering.vector.plan;

import com.google.common.collect.Iterables;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.lowering.vector.legality.Dependences;
import org.loops.dsl.lowering.vector.legality.Iteration;
import org.loops.dsl.lowering.vector.legality.Traversal;

/**
 * How a loop runs: in blocks of the first stage for as long as it can, then in ever smaller ones,
 * and the rest in the plain loop.
 *
 * @param stages none if the loop has too few iterations
 * @param warning why its blocks do not fill their registers
 */
public record VectorPlan(
    Iteration iteration,
    Traversal traversal,
    List<Stage> stages,
    Overlap overlap,
    ReadAhead.Limits limits,
    List<Dependences.Hazard> hazards,
    Optional<Diagnostic> warning) {
  /**
   * After which stages one more of their blocks, which repeats some iterations, does the rest.
   * Where streams may meet, it does so only if they are apart in that block.
   */
  public enum Overlap {
    NONE,
    FIRST,
    EACH
  }

  public boolean overlaps() {
    return overlap != Overlap.NONE;
  }

  /** Blocks of so many iterations. */
  public record Stage(
      int iterations,
      VectorUnit.Layout layout,
      BlockCode.Tuning tuning,
      BlockCode.Estimate estimate) {

    static Stage of(int iterations, VectorUnit.Layout layout, BlockCode.Tuning tuning) {
      return new Stage(iterations, layout, tuning, layout.code(tuning).estimate());
    }

    /**
     * For each iteration. The loop counts as one instruction, so that an empty block is not free.
     */
    double cost() {
      return (estimate.cost() + 1) / iterations;
    }

    /** Whether its widest lanes fill a register of that width, if it computes anything. */
    boolean fills(int registerBits) {
      return iterations * Iterables.getLast(estimate.lanes(), registerBits) >= registerBits;
    }
  }
}
