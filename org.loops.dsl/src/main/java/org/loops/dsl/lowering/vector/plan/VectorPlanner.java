package org.loops.dsl.lowering.vector.plan;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.IntFunction;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.Site;
import org.loops.dsl.lowering.vector.legality.Dependences;
import org.loops.dsl.lowering.vector.legality.Iteration;
import org.loops.dsl.lowering.vector.legality.ReadAhead;
import org.loops.dsl.lowering.vector.legality.Traversal;
import org.loops.dsl.lowering.vector.plan.BlockCode.Tuning;
import org.loops.dsl.lowering.vector.plan.VectorPlan.Stage;

/**
 * Chooses the length of a loop's blocks. It has the target estimate each length and layout, and
 * takes the fewest instructions for an iteration, of those that fit the free registers.
 */
public final class VectorPlanner {
  /** A larger block has a longer tail, so it must save this much. */
  private static final double WORTHWHILE = 0.95;

  /** Blocks are unrolled until a loop body has about so many instructions. */
  private static final int UNROLLED_SIZE = 48;

  private static final int MOST_UNROLLED = 4;

  /** A block of so few instructions takes less than a cycle, and is unrolled twice as often. */
  private static final int SHORT_BLOCK = 2;

  /** A block of more instructions is worth at most two smaller copies. */
  private static final int LONG_BLOCK = 64;

  /** If the smallest block needs more registers than this, no larger one is tried. */
  private static final int HOPELESS = 32;

  private final Iteration iteration;
  private final int free;
  private final Site site;
  private final int mostIterations;
  private final IntFunction<List<VectorUnit.Layout>> layouts;
  private int fewestRegisters = Integer.MAX_VALUE;

  public VectorPlanner(Iteration iteration, int free, VectorUnit unit, Site site) {
    this.iteration = iteration;
    this.free = free;
    this.site = site;
    this.mostIterations = unit.mostIterations();
    this.layouts = unit.layouts(iteration, free, site);
  }

  public VectorPlan plan(Traversal traversal, ReadAhead.Limits limits) {
    Dependences dependences = Dependences.of(iteration, mostIterations);
    OptionalInt all = traversal.iterations();
    int longest =
        all.isEmpty() ? Integer.MAX_VALUE : Math.max(0, all.getAsInt() - limits.peeledLast());
    // A boundary cuts the iterations into chunks of any length.
    boolean isKnown = all.isPresent() && limits.boundaries().isEmpty();
    int most = Math.min(dependences.mostIterations(), longest);
    List<Stage> candidates = new ArrayList<>();
    for (int iterations = 2; iterations <= most; iterations *= 2) {
      best(iterations).ifPresent(candidates::add);
      if (fewestRegisters > HOPELESS) {
        break;
      }
    }
    if (candidates.isEmpty()) {
      if (most >= 2) {
        throw tooManyVectors();
      }
      return new VectorPlan(iteration, traversal, List.of(), false, limits, List.of());
    }
    Stage main = candidates.get(0);
    for (Stage larger : candidates) {
      main = cost(larger) < WORTHWHILE * cost(main) ? larger : main;
    }
    boolean isExact = isKnown && dependences.hazards().isEmpty();
    boolean overlaps =
        iteration.isIdempotent()
            && dependences.hazards().isEmpty()
            && !iteration.isImpureSearch()
            && (Math.abs(traversal.step()) == 1 || (isExact && iteration.search().isEmpty()))
            && !(isKnown && longest % main.iterations() == 0);
    List<Stage> stages = new ArrayList<>(List.of(unrolled(main, longest)));
    int tails =
        !iteration.reductions().isEmpty()
            ? 1
            : main.estimate().instructions() > LONG_BLOCK || iteration.search().isPresent() ? 2 : 3;
    for (Stage smaller : Lists.reverse(candidates)) {
      boolean isNeeded =
          isExact
              ? !overlaps && (longest & smaller.iterations()) != 0
              : !isKnown || (!overlaps && longest % main.iterations() != 0);
      if (smaller.iterations() < main.iterations()
          && isNeeded
          && (isExact || smaller.iterations() >= main.iterations() >> tails)) {
        stages.add(smaller);
      }
    }
    return new VectorPlan(iteration, traversal, stages, overlaps, limits, dependences.hazards());
  }

  private static double cost(Stage stage) {
    // The loop itself counts as one instruction, so that an empty block is not free.
    return (stage.estimate().cost() + 1) / stage.iterations();
  }

  private Optional<Stage> best(int iterations) {
    Optional<Stage> best = Optional.empty();
    for (VectorUnit.Layout layout : layouts.apply(iterations)) {
      Stage stage = stage(iterations, layout, new Tuning(1, 1, false));
      if (!fits(stage)) {
        stage = stage(iterations, layout, new Tuning(1, 1, true));
      }
      if (fits(stage) && (best.isEmpty() || cost(stage) < cost(best.get()))) {
        best = Optional.of(stage);
      }
    }
    return best;
  }

  private boolean fits(Stage stage) {
    return stage.estimate().registers() <= free;
  }

  private Stage stage(int iterations, VectorUnit.Layout layout, Tuning tuning) {
    BlockCode.Estimate estimate = layout.code(tuning).estimate();
    fewestRegisters = Math.min(fewestRegisters, estimate.registers());
    return new Stage(iterations, layout, tuning, estimate);
  }

  private Stage unrolled(Stage single, int iterations) {
    int unroll =
        !single.tuning().inSourceOrder() && !iteration.isImpureSearch() ? MOST_UNROLLED : 1;
    int size = single.estimate().instructions();
    if (unroll > 1 && iteration.search().isEmpty() && size <= SHORT_BLOCK) {
      unroll *= 2;
    }
    while (unroll > 1
        && (unroll * size > UNROLLED_SIZE || unroll * single.iterations() > iterations)) {
      unroll /= 2;
    }
    // More accumulators do not pay if they push a constant out of its register.
    for (int copies = Math.min(unroll, MOST_UNROLLED); unroll > 1 && copies >= 1; copies /= 2) {
      Stage stage = stage(single.iterations(), single.layout(), new Tuning(unroll, copies, false));
      if (fits(stage)
          && (copies == 1 || stage.estimate().hoisted() >= single.estimate().hoisted())) {
        return stage;
      }
    }
    return single;
  }

  private Refusal tooManyVectors() {
    return new Refusal(
        site.diagnostic(
                Code.TOO_MANY_VECTORS,
                "this loop needs %d vector registers, but only %d are free"
                    .formatted(fewestRegisters, Math.max(0, free)))
            .cure("split it into two loops")
            .cure("or `#spill` the vectors that are live around it"));
  }
}
