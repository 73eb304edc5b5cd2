package org.loops.dsl.lowering.vector.plan;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.lowering.vector.legality.Dependences;
import org.loops.dsl.lowering.vector.legality.Iteration;
import org.loops.dsl.lowering.vector.legality.Traversal;
import org.loops.dsl.lowering.vector.plan.BlockCode.Tuning;
import org.loops.dsl.lowering.vector.plan.VectorPlan.Overlap;
import org.loops.dsl.lowering.vector.plan.VectorPlan.Stage;

/**
 * Chooses the length of a loop's blocks. It has the target estimate each length and layout, and
 * takes the fewest instructions for an iteration, of those that fit the free registers.
 */
public final class VectorPlanner {

  /** Blocks are unrolled until a loop body has about so many instructions. */
  private static final int UNROLLED_SIZE = 48;

  private static final int MOST_UNROLLED = 4;

  /** A block of so few instructions takes less than a cycle, and is unrolled twice as often. */
  private static final int SHORT_BLOCK = 2;

  /** A block of more instructions is worth at most two smaller copies. */
  private static final int LONG_BLOCK = 64;

  /** A plain iteration with a table takes as long as a block, so few may remain. */
  private static final int TABLE_TAILS = 4;

  /** About so many instructions lead into a loop and out of it. */
  private static final int LOOP_OVERHEAD = 16;

  private final int free;
  private final int all;
  private final VectorUnit unit;
  private final Site site;

  /** Of all the vector registers, so many are free. */
  public VectorPlanner(int free, int all, VectorUnit unit, Site site) {
    this.free = free;
    this.all = all;
    this.unit = unit;
    this.site = site;
  }

  /** The {@code liveOut} variables are read by later code, and only the plain loop sets them. */
  public VectorPlan plan(Iteration given, Traversal traversal, List<Variable> liveOut) {
    ReadAhead.Limits limits = ReadAhead.limits(given, traversal, liveOut);
    int count = traversal.iterations().orElse(Integer.MAX_VALUE);
    if (count < 2) {
      // No iteration has a next one to depend on it, as in the last layer of a transform.
      return new VectorPlan(
          given, traversal, List.of(), Overlap.NONE, limits, List.of(), Optional.empty());
    }
    int longest =
        traversal.iterations().isEmpty() ? count : Math.max(0, count - limits.peeledLast());
    // A boundary cuts the iterations into chunks of any length.
    boolean isKnown = traversal.iterations().isPresent() && limits.boundaries().isEmpty();
    Candidates candidates = candidates(given, longest);
    Iteration iteration = candidates.iteration;
    Dependences dependences = candidates.dependences;
    Optional<Diagnostic> warning = fewerLanes(candidates, count, longest, liveOut);
    if (candidates.stages.isEmpty()) {
      if (!candidates.misfits.isEmpty()) {
        throw new Refusal(
            report(candidates).orElseThrow().explain(site, Code.TOO_MANY_VECTORS, "this loop"));
      }
      return new VectorPlan(
          iteration, traversal, List.of(), Overlap.NONE, limits, List.of(), warning);
    }
    Stage main = candidates.best().orElseThrow();
    boolean isExact = isKnown && dependences.hazards().isEmpty();
    List<Stage> smaller =
        Lists.reverse(candidates.stages).stream()
            .filter(each -> each.iterations() < main.iterations())
            .toList();
    int shortest = main.iterations() >> tails(iteration, main);
    List<Stage> tails = smaller.stream().filter(each -> each.iterations() >= shortest).toList();
    boolean isWhole = isKnown && longest % main.iterations() == 0;
    Overlap overlap =
        isWhole || !(Math.abs(traversal.step()) == 1 || (isExact && iteration.search().isEmpty()))
            ? Overlap.NONE
            : overlap(iteration, dependences, areDear(tails, main));
    List<Stage> stages = new ArrayList<>(List.of(unrolled(main, longest, candidates)));
    if (!(isWhole || (isExact && overlap != Overlap.NONE))) {
      stages.addAll(
          isExact
              ? smaller.stream().filter(each -> (longest & each.iterations()) != 0).toList()
              : tails);
    }
    return new VectorPlan(
        iteration, traversal, stages, overlap, limits, dependences.hazards(), warning);
  }

  /** An overlapping block is another copy of the code, and may need a test of its addresses. */
  private static Overlap overlap(
      Iteration iteration, Dependences dependences, boolean areTailsDear) {
    if (iteration.isImpureSearch()) {
      return Overlap.NONE;
    }
    if (iteration.isIdempotent() && dependences.hazards().isEmpty()) {
      return areTailsDear || iteration.search().isPresent() ? Overlap.EACH : Overlap.FIRST;
    }
    boolean isRaw =
        dependences.hazards().stream().allMatch(each -> each.written().stream.array().isEmpty());
    return areTailsDear
            && isRaw
            && iteration.isIdempotentApart()
            && !iteration.isSegmented()
            && !iteration.skipsLoads()
        ? Overlap.EACH
        : Overlap.NONE;
  }

  /** Whether one block of each smaller length takes much longer than two whole ones. */
  private static boolean areDear(List<Stage> tails, Stage main) {
    int all = tails.stream().mapToInt(each -> each.estimate().instructions()).sum();
    return all > 2 * main.estimate().instructions() + LOOP_OVERHEAD;
  }

  /**
   * How often a smaller block may halve the main one. Each takes code, and folds its reductions,
   * which pays down to four iterations.
   */
  private static int tails(Iteration iteration, Stage main) {
    boolean searches = iteration.search().isPresent();
    if (!iteration.tables().isEmpty() && !searches) {
      return TABLE_TAILS;
    }
    if (!iteration.reductions().isEmpty()) {
      return Math.max(1, Integer.numberOfTrailingZeros(main.iterations()) - 2);
    }
    return searches || main.estimate().instructions() > LONG_BLOCK ? 2 : 3;
  }

  /** Where registers are short, a segmented block may fit, since it can use the frame. */
  private Candidates candidates(Iteration iteration, int longest) {
    Candidates straight = new Candidates(iteration, longest, free, unit, site);
    if (report(straight).isEmpty()
        || iteration.isSegmented()
        || iteration.search().isPresent()
        || !iteration.filters().isEmpty()) {
      return straight;
    }
    try {
      Candidates segmented = new Candidates(iteration.segmented(), longest, free, unit, site);
      ToDoubleFunction<Candidates> cost =
          each -> each.best().map(Stage::cost).orElse(Double.MAX_VALUE);
      return cost.applyAsDouble(segmented) <= cost.applyAsDouble(straight) ? segmented : straight;
    } catch (Refusal iterationsMeet) {
      return straight;
    }
  }

  private Optional<RegisterReport> report(Candidates candidates) {
    return candidates
        .misfit(unit.registerBits())
        .map(block -> new RegisterReport(block, free, all, candidates.iteration));
  }

  /**
   * Says what keeps blocks from being twice as long, unless that is plain to see or would not pay.
   */
  private Optional<Diagnostic> fewerLanes(
      Candidates candidates, int count, int longest, List<Variable> liveOut) {
    int lanes = candidates.best().map(Stage::iterations).orElse(1);
    if (count < 2 * lanes
        || candidates.best().filter(each -> each.fills(unit.registerBits())).isPresent()) {
      return Optional.empty();
    }
    String message =
        "this loop runs only %s at once, because "
            .formatted(lanes == 1 ? "one iteration" : lanes + " iterations");
    int distance = candidates.dependences.mostIterations();
    if (distance < 2 * lanes) {
      return Optional.of(
          site.diagnostic(
                  Code.FEWER_LANES,
                  message
                      + "an iteration touches what the one %d from it writes".formatted(distance))
              .cure("write the results to another array"));
    }
    if (longest < 2 * lanes && !liveOut.isEmpty()) {
      return Optional.of(
          site.diagnostic(
                  Code.FEWER_LANES,
                  message
                      + "its last one must run alone, to set `%s` for later code"
                          .formatted(liveOut.get(0)))
              .cure("give the loop a variable of its own"));
    }
    return report(candidates)
        .map(report -> report.explain(site, Code.FEWER_LANES, message + "a block of " + 2 * lanes));
  }

  private static Stage unrolled(Stage single, int iterations, Candidates candidates) {
    Iteration iteration = candidates.iteration;
    int unroll =
        !iteration.isSegmented()
                && !single.tuning().inSourceOrder()
                && !iteration.isImpureSearch()
                && iteration.filters().isEmpty()
            ? MOST_UNROLLED
            : 1;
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
      Stage stage =
          Stage.of(single.iterations(), single.layout(), new Tuning(unroll, copies, false));
      if (candidates.fits(stage)
          && (copies == 1 || stage.estimate().hoisted() >= single.estimate().hoisted())) {
        return stage;
      }
    }
    return single;
  }
}
