package org.loops.dsl.lowering.vector;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import org.loops.dsl.ir.Site;

/**
 * How a loop runs: in blocks of the first stage for as long as it can, then in ever smaller ones,
 * and the rest in the plain loop.
 *
 * @param stages none if the loop has too few turns
 * @param overlaps whether one more block of the first stage, which repeats some turns, does the
 *     rest
 */
record VectorPlan(
    List<Stage> stages, boolean overlaps, Limits limits, List<Dependences.Hazard> hazards) {
  /**
   * What vector code must leave to the plain loop.
   *
   * @param keptTurns how many of the last turns
   * @param restores whether one of those follows the vector code with no branch between. A turn
   *     that sets a variable in memory mends it if a misspeculated store has hit it
   * @param fences see {@link ReadAhead}, also for {@code startsAlone}
   */
  record Limits(int keptTurns, boolean restores, List<Fence> fences, boolean startsAlone) {
    boolean hasStretches() {
      return fences.stream().anyMatch(Fence::isCrossed);
    }
  }

  /**
   * Blocks of one shape.
   *
   * @param unroll how many of them one round of the main loop has
   * @param accumulators how many registers each reduction has
   * @param inSourceOrder whether values are computed in that order, and not when they are first
   *     needed
   * @param lanes the widths that it computes in
   */
  record Stage(
      BlockShape shape,
      Narrowing narrowing,
      int unroll,
      int accumulators,
      boolean inSourceOrder,
      SortedSet<Integer> lanes,
      Schedule schedule) {
    int turns() {
      return shape.turns();
    }
  }

  VectorLoop describe(Site site, Turn turn) {
    List<String> facts = new ArrayList<>();
    if (stages.isEmpty()) {
      return new VectorLoop(site.span(), 1, List.of(), 0, List.of("too few turns for a vector"));
    }
    Stage main = stages.get(0);
    facts.add(
        "about %s a block, in %s of %d bits"
            .formatted(
                counted(Math.max(1, main.schedule().instructions()), "instruction"),
                counted(main.schedule().registers(), "register"),
                main.shape().bits()));
    if (main.unroll() > 1) {
      facts.add("%d blocks a round".formatted(main.unroll()));
    }
    for (Reduction reduction : turn.reductions()) {
      facts.add(
          "`%s` is a reduction in %s"
              .formatted(
                  reduction.variable().variable(), counted(main.accumulators(), "register")));
    }
    if (!hazards.isEmpty()) {
      facts.add(counted(hazards.size(), "test") + " for overlap");
    }
    if (overlaps) {
      facts.add("a last block overlaps the one before");
    }
    if (stages.size() > 1) {
      facts.add(
          "smaller blocks of "
              + stages.stream()
                  .skip(1)
                  .map(stage -> String.valueOf(stage.turns()))
                  .collect(joining(", "))
              + " turns");
    }
    if (limits.keptTurns() > 0) {
      facts.add(
          limits.keptTurns() == 1
              ? "the last turn runs alone"
              : "the last %d turns run alone".formatted(limits.keptTurns()));
    }
    if (!limits.fences().isEmpty()) {
      facts.add("no block reads into a new page, or past an array");
    }
    return new VectorLoop(
        site.span(), main.turns(), List.copyOf(main.lanes()), main.shape().bits(), facts);
  }

  private static String counted(int count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }
}
