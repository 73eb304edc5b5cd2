package org.loops.dsl.lowering.vector;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.loops.dsl.arch.Target;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Type;
import org.loops.dsl.lowering.vector.VectorPlan.Stage;

/**
 * Chooses the shapes of a loop's blocks. It writes one block for each shape and each way of
 * narrowing, and takes the one with the fewest instructions for a turn, of those that fit the free
 * registers.
 */
final class VectorPlanner {
  /** A larger block has a longer tail, so it must save this much. */
  private static final double WORTHWHILE = 0.95;

  /** Blocks are unrolled until a round has about so many instructions. */
  private static final int ROUND = 48;

  private static final int MOST_UNROLLED = 4;

  /** A block of so few instructions takes less than a cycle, and is unrolled twice as often. */
  private static final int SHORT_BLOCK = 2;

  /** A block of more instructions is worth at most two smaller copies. */
  private static final int LONG_BLOCK = 64;

  /** If the smallest block needs more registers than this, no larger one is tried. */
  private static final int HOPELESS = 32;

  private final Turn turn;
  private final Optional<Search> search;
  private final int free;
  private final Target target;
  private final Site site;
  private final List<Narrowing> narrowings;
  private int fewestRegisters = Integer.MAX_VALUE;

  VectorPlanner(Turn turn, Optional<Search> search, int free, Target target, Site site) {
    this.turn = turn;
    this.search = search;
    this.free = free;
    this.target = target;
    this.site = site;
    this.narrowings =
        Stream.of(0, Integer.SIZE, Long.SIZE).map(split -> new Narrowing(turn, split)).toList();
  }

  VectorPlan plan(Traversal traversal, VectorPlan.Limits limits) {
    Dependences dependences = Dependences.of(turn);
    OptionalInt turnsInAll =
        traversal.turns().stream()
            .map(turns -> Math.max(0, turns - limits.keptTurns()))
            .findFirst();
    int longest = turnsInAll.orElse(Integer.MAX_VALUE);
    // A fence cuts the turns into stretches of any length.
    OptionalInt known = limits.fences().isEmpty() ? turnsInAll : OptionalInt.empty();
    int most = Math.min(dependences.mostTurns(), longest);
    List<Stage> candidates = new ArrayList<>();
    for (int turns = 2; turns <= Math.min(most, BlockShape.MOST_TURNS); turns *= 2) {
      best(turns).ifPresent(candidates::add);
      if (fewestRegisters > HOPELESS) {
        break;
      }
    }
    if (candidates.isEmpty()) {
      if (most >= 2) {
        throw tooManyVectors();
      }
      return new VectorPlan(List.of(), false, limits, List.of());
    }
    Stage main = candidates.get(0);
    for (Stage larger : candidates) {
      main = cost(larger) < WORTHWHILE * cost(main) ? larger : main;
    }
    boolean isExact = known.isPresent() && dependences.hazards().isEmpty();
    boolean overlaps =
        turn.isIdempotent()
            && dependences.hazards().isEmpty()
            && search.flatMap(Search::missing).isEmpty()
            && search.map(each -> each.isPure(turn)).orElse(true)
            && (Math.abs(traversal.step()) == 1 || (isExact && search.isEmpty()))
            && !(known.isPresent() && known.getAsInt() % main.turns() == 0);
    List<Stage> stages = new ArrayList<>(List.of(unrolled(main, longest)));
    int tails =
        !turn.reductions().isEmpty()
            ? 1
            : main.schedule().instructions() > LONG_BLOCK || search.isPresent() ? 2 : 3;
    for (Stage smaller : Lists.reverse(candidates)) {
      boolean isNeeded =
          isExact
              ? !overlaps && (known.getAsInt() & smaller.turns()) != 0
              : known.isEmpty() || (!overlaps && known.getAsInt() % main.turns() != 0);
      if (smaller.turns() < main.turns()
          && isNeeded
          && (isExact || smaller.turns() >= main.turns() >> tails)) {
        stages.add(smaller);
      }
    }
    return new VectorPlan(stages, overlaps, limits, dependences.hazards());
  }

  private static double cost(Stage stage) {
    // One instruction for the loop keeps a block that does next to nothing from looking free.
    return stage.schedule().costPerTurn(stage.shape()) + 1.0 / stage.turns();
  }

  private Optional<Stage> best(int turns) {
    Optional<Stage> best = Optional.empty();
    for (int halves = 1; halves <= 2; halves++) {
      BlockShape shape = new BlockShape(turns / halves, halves, turn.descends());
      for (Narrowing narrowing : distinctNarrowings(shape)) {
        Stage stage = stage(shape, narrowing, 1, 1, false);
        if (stage.schedule().registers() > free) {
          fewestRegisters = Math.min(fewestRegisters, stage.schedule().registers());
          stage = stage(shape, narrowing, 1, 1, true);
        }
        fewestRegisters = Math.min(fewestRegisters, stage.schedule().registers());
        if (stage.schedule().registers() <= free
            && (best.isEmpty() || cost(stage) < cost(best.get()))) {
          best = Optional.of(stage);
        }
      }
    }
    return best;
  }

  /** Most loops come out the same whichever words are split. */
  private Collection<Narrowing> distinctNarrowings(BlockShape shape) {
    Map<List<Node>, Narrowing> byResult = new LinkedHashMap<>();
    if (shape.perHalf() >= 2 && shape.perHalf() <= BlockShape.HALF_BYTES) {
      for (Narrowing narrowing : narrowings) {
        BlockCode code = new BlockCode(turn, narrowing, shape, 0, target);
        byResult.putIfAbsent(code.roots(), narrowing);
      }
    }
    return byResult.values();
  }

  private Stage stage(
      BlockShape shape, Narrowing narrowing, int unroll, int accumulators, boolean inSourceOrder) {
    BlockCode code = new BlockCode(turn, narrowing, shape, accumulators, target);
    Place.Var bytes = CodeBuffer.register("bytes", Type.Word.U32, site.span());
    List<List<Effect>> blocks = new ArrayList<>();
    for (int count : unroll == 1 ? List.of(1) : List.of(1, unroll)) {
      List<LaneValues> values = code.blocks(0, count);
      List<Effect> effects =
          new ArrayList<>(inSourceOrder ? code.inSourceOrder(values.get(0)) : List.of());
      search.ifPresent(each -> effects.add(code.test(values, bytes)));
      effects.addAll(code.effects(values));
      blocks.add(effects);
    }
    blocks.addAll(code.finish());
    return new Stage(
        shape,
        narrowing,
        unroll,
        accumulators,
        inSourceOrder,
        code.laneWidths(),
        Schedule.fit(blocks, free, true, site));
  }

  private Stage unrolled(Stage single, int turns) {
    int unroll =
        !single.inSourceOrder() && search.map(each -> each.isPure(turn)).orElse(true)
            ? MOST_UNROLLED
            : 1;
    if (unroll > 1 && search.isEmpty() && single.schedule().instructions() <= SHORT_BLOCK) {
      unroll *= 2;
    }
    while (unroll > 1
        && (unroll * single.schedule().instructions() > ROUND || unroll * single.turns() > turns)) {
      unroll /= 2;
    }
    // A constant that loses its register to an accumulator would cost more than that saves.
    for (int copies = Math.min(unroll, MOST_UNROLLED); unroll > 1 && copies >= 1; copies /= 2) {
      Stage stage = stage(single.shape(), single.narrowing(), unroll, copies, false);
      if (stage.schedule().registers() <= free
          && (copies == 1
              || stage.schedule().hoisted().size() >= single.schedule().hoisted().size())) {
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
