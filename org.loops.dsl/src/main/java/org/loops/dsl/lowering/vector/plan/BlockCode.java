package org.loops.dsl.lowering.vector.plan;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.analysis.Checkpoint;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;

/**
 * Writes the blocks of one stage. The caller asks for all {@link #blocks} that it needs, calls
 * {@link #begin}, writes them wherever its loops want them, and calls {@link #finish}.
 */
public interface BlockCode {
  /**
   * What the planner chooses besides the layout.
   *
   * @param unroll how many blocks the body of the main loop has
   * @param accumulators how many registers each reduction gets
   * @param inSourceOrder whether values are computed in that order, and not on first use
   */
  record Tuning(int unroll, int accumulators, boolean inSourceOrder) {}

  /**
   * What the planner knows of a block.
   *
   * @param cost in ordinary instructions
   * @param registers the most that are live at once
   * @param hoisted how many of them hold loop invariants
   * @param lanes the widths in bits that it computes in, ascending
   * @param live the variables of the source that have the most registers at once, once for each
   */
  record Estimate(
      double cost,
      int registers,
      int hoisted,
      int registerBits,
      List<Integer> lanes,
      List<String> live) {
    public int instructions() {
      return (int) cost;
    }
  }

  /** One block's estimate, with the registers that the unrolled blocks need. */
  Estimate estimate();

  /**
   * Straight-line code for the blocks that start so many iterations after the position.
   *
   * @param decided where a search goes if they contain its deciding iteration
   * @param afterEach adds what follows the block of that start, and needs no register
   */
  Consumer<CodeBuffer> blocks(
      List<Integer> starts, Statement.Label decided, ObjIntConsumer<CodeBuffer> afterEach);

  /** The starts of so many consecutive blocks. */
  static List<Integer> starts(int count, int length) {
    return IntStream.range(0, count).mapToObj(block -> block * length).toList();
  }

  /** Hoists invariants and initialises accumulators. Blocks that repeat gain more from hoisting. */
  void begin(boolean repeats, CodeBuffer out);

  /** Folds the accumulators into the variables of their reductions. */
  void finish(CodeBuffer out);

  /** Does what {@link #finish} would do now, in statements that will not be compiled. */
  void preview(CodeBuffer out);

  /** What the blocks of a search know, once they have been tested. */
  Optional<Hits> hits();

  /** In which lanes blocks have hits. */
  interface Hits {
    /** Where a single block has decided the search: how many of its iterations precede the hit. */
    Place.Var iterationsBefore(CodeBuffer out);

    /** Counts the hits of the block once more, in statements that will not be compiled. */
    Place.Var recount(CodeBuffer out);

    Checkpoint.Mask hint();
  }
}
