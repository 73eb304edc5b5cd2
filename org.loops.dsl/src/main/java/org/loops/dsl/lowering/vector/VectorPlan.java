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
 * @param keepsLast whether the last turn is left to the plain loop, for what it leaves in variables
 */
record VectorPlan(
    List<Stage> stages, boolean overlaps, boolean keepsLast, List<Dependences.Hazard> hazards) {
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
    if (keepsLast) {
      facts.add("the last turn runs alone");
    }
    return new VectorLoop(
        site.span(), main.turns(), List.copyOf(main.lanes()), main.shape().bits(), facts);
  }

  private static String counted(int count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }
}
