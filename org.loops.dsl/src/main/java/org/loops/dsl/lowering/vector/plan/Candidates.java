package org.loops.dsl.lowering.vector.plan;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Type;
import org.loops.dsl.lowering.vector.legality.Dependences;
import org.loops.dsl.lowering.vector.legality.Iteration;
import org.loops.dsl.lowering.vector.plan.BlockCode.Tuning;
import org.loops.dsl.lowering.vector.plan.VectorPlan.Stage;

/** For each length of a loop's blocks, the cheapest layout that fits the free registers. */
final class Candidates {

  /** A larger block has a longer tail, so it must save this much. */
  private static final double WORTHWHILE = 0.95;

  /** If the smallest block needs more registers than this, no larger one is tried. */
  private static final int HOPELESS = 32;

  /** The most that the private arrays of one block may take of the frame. */
  private static final int PRIVATE_BYTES = 1 << 16;

  final Iteration iteration;
  final Dependences dependences;

  /** From short to long. */
  final List<Stage> stages = new ArrayList<>();

  /** By each length that does not fit, the layout that comes nearest. */
  final NavigableMap<Integer, BlockCode.Estimate> misfits = new TreeMap<>();

  private final int free;

  Candidates(Iteration iteration, int longest, int free, VectorUnit unit, Site site) {
    this.iteration = iteration;
    this.free = free;
    this.dependences = Dependences.of(iteration, unit.mostIterations());
    IntFunction<List<VectorUnit.Layout>> layouts = unit.layouts(iteration, free, site);
    int most =
        Ints.min(
            dependences.mostIterations(), longest, mostInArrays(), unit.mostIterations(iteration));
    for (int iterations = 2; iterations <= most && !isHopeless(iterations / 2); iterations *= 2) {
      add(iterations, layouts.apply(iterations));
    }
  }

  private int mostInArrays() {
    IntStream accessed =
        iteration.streams().stream().mapToInt(each -> each.stream.iterationsInArray());
    IntStream owned =
        iteration.body().privateArrays().stream()
            .mapToInt(each -> Math.max(2, PRIVATE_BYTES / ((Type.Array) each.type()).bytes()));
    return IntStream.concat(accessed, owned).min().orElse(Integer.MAX_VALUE);
  }

  /** A segmented block may fit at any length, but only by spilling ever more. */
  private boolean isHopeless(int last) {
    return stages.isEmpty()
        ? misfits.containsKey(last) && misfits.get(last).registers() > HOPELESS
        : iteration.isSegmented() && best().orElseThrow().iterations() < last;
  }

  private void add(int iterations, List<VectorUnit.Layout> layouts) {
    List<Stage> all = new ArrayList<>();
    for (VectorUnit.Layout layout : layouts) {
      all.add(Stage.of(iterations, layout, new Tuning(1, 1, false)));
      if (!fits(Iterables.getLast(all)) && !iteration.isSegmented()) {
        all.add(Stage.of(iterations, layout, new Tuning(1, 1, true)));
      }
    }
    all.stream()
        .filter(this::fits)
        .min(Comparator.comparingDouble(Stage::cost))
        .ifPresentOrElse(
            stages::add,
            () ->
                misfits.put(
                    iterations,
                    Collections.min(
                        Lists.transform(all, Stage::estimate),
                        Comparator.comparingInt(BlockCode.Estimate::registers))));
  }

  boolean fits(Stage stage) {
    return stage.estimate().registers() <= free;
  }

  Optional<Stage> best() {
    return stages.stream()
        .reduce((best, larger) -> larger.cost() < WORTHWHILE * best.cost() ? larger : best);
  }

  /** The block that would be the first to fit, or would fill the registers, if it had more. */
  Optional<BlockCode.Estimate> misfit(int registerBits) {
    return Optional.ofNullable(
        misfits.get(
            best().map(each -> each.fills(registerBits) ? 0 : 2 * each.iterations()).orElse(2)));
  }
}
