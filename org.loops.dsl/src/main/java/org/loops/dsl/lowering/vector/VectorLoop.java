package org.loops.dsl.lowering.vector;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Site;
import org.loops.dsl.lowering.vector.legality.Filter;
import org.loops.dsl.lowering.vector.legality.Reduction;
import org.loops.dsl.lowering.vector.plan.BlockCode;
import org.loops.dsl.lowering.vector.plan.ReadAhead;
import org.loops.dsl.lowering.vector.plan.VectorPlan;
import org.loops.dsl.lowering.vector.plan.VectorPlan.Stage;

/**
 * What became of one copy of a {@code #[vector]} loop, for dumps and editors.
 *
 * @param iterations how many run at once
 * @param lanes the widths in bits that it computes in, ascending
 * @param registerBits the width of its registers, or 0 if it has too few iterations for a vector
 * @param facts the rest of its plan, in words
 */
public record VectorLoop(
    Span span, int iterations, List<Integer> lanes, int registerBits, List<String> facts) {
  /** As in {@code 16 × u16}. */
  public String shape() {
    return lanes.isEmpty()
        ? iterations + " at once"
        : iterations + " × " + lanes.stream().map(bits -> "u" + bits).collect(joining("/"));
  }

  static VectorLoop of(Site site, VectorPlan plan) {
    List<Stage> stages = plan.stages();
    if (stages.isEmpty()) {
      return new VectorLoop(
          site.span(), 1, List.of(), 0, List.of("too few iterations for a vector"));
    }
    ReadAhead.Limits limits = plan.limits();
    Stage main = stages.get(0);
    BlockCode.Estimate block = main.estimate();
    List<String> facts = new ArrayList<>();
    String size = counted(Math.max(1, block.instructions()), "instruction");
    facts.add(
        "about %s a block, in %s of %d bits"
            .formatted(size, counted(block.registers(), "register"), block.registerBits()));
    if (plan.iteration().isSegmented()) {
      facts.add("its `stack` values may be in the frame");
    }
    if (main.tuning().unroll() > 1) {
      facts.add("unrolled %d times".formatted(main.tuning().unroll()));
    }
    for (Reduction reduction : plan.iteration().reductions()) {
      String registers = counted(main.tuning().accumulators(), "register");
      facts.add("`%s` is a reduction in %s".formatted(reduction.variable().variable(), registers));
    }
    for (Filter filter : plan.iteration().filters()) {
      facts.add(
          "`%s` counts what it appends to `%s`"
              .formatted(filter.count().variable(), filter.array()));
    }
    if (!plan.hazards().isEmpty()) {
      facts.add(counted(plan.hazards().size(), "test") + " for overlap");
    }
    if (plan.overlaps()) {
      facts.add("a last block overlaps the one before");
    }
    if (stages.size() > 1) {
      Stream<String> lengths = stages.stream().skip(1).map(stage -> "" + stage.iterations());
      facts.add(lengths.collect(joining(", ", "smaller blocks of ", " iterations")));
    }
    if (limits.peeledLast() > 0) {
      facts.add(
          limits.peeledLast() == 1
              ? "the last iteration runs alone"
              : "the last %d iterations run alone".formatted(limits.peeledLast()));
    }
    if (!limits.boundaries().isEmpty()) {
      facts.add("no block reads into a new page, or past an array");
    }
    return new VectorLoop(
        site.span(), main.iterations(), block.lanes(), block.registerBits(), facts);
  }

  private static String counted(int count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }
}
