package org.loops.dsl.x86.vector;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Checkpoint;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.graph.Node.Op;
import org.loops.dsl.lowering.vector.legality.Iteration;
import org.loops.dsl.lowering.vector.legality.StreamAccesses;
import org.loops.dsl.lowering.vector.plan.BlockCode;
import org.loops.dsl.lowering.vector.plan.BlockCode.Tuning;
import org.loops.dsl.validator.execution.Hits;

/** Selects the code of blocks of one shape: the test of a search, the reductions, the stores. */
final class Avx2Blocks implements BlockCode {
  private final Avx2.Loop loop;
  private final Iteration iteration;
  private final Narrowing narrowing;
  private final BlockShape shape;
  private final Tuning tuning;
  private final VectorOps ops;
  private final List<Accumulator> accumulators;
  private final List<FilterLanes> filters;
  private final Place.Var bytes;
  private final Place.Var noted;
  private final List<List<Effect>> requested = new ArrayList<>();
  private Map<Vec, Place.Var> hoisted = Map.of();

  Avx2Blocks(Avx2.Loop loop, Narrowing narrowing, BlockShape shape, Tuning tuning) {
    this.loop = loop;
    this.iteration = loop.iteration();
    this.narrowing = narrowing;
    this.shape = shape;
    this.tuning = tuning;
    this.ops = new VectorOps(shape.bits());
    this.accumulators =
        iteration.reductions().stream()
            .map(each -> new Accumulator(each, narrowing, shape, ops, tuning.accumulators(), false))
            .toList();
    this.filters =
        iteration.filters().stream()
            .map(each -> new FilterLanes(each, narrowing, iteration.graph()))
            .toList();
    this.noted = CodeBuffer.register(Checkpoint.NOTE, Type.Word.U32, loop.site().span());
    this.bytes = CodeBuffer.register("hits", Type.Word.U32, loop.site().span());
  }

  @Override
  public Estimate estimate() {
    for (int count : ImmutableSet.of(1, tuning.unroll())) {
      blocks(
          BlockCode.starts(count, shape.iterations()), new Statement.Label(), (out, start) -> {});
    }
    Hoisting fit = fit(true);
    return new Estimate(
        Hoisting.instructions(fit.cost()),
        fit.registers(),
        fit.hoisted().size(),
        shape.bits(),
        laneWidths(roots()),
        VectorOps.sourceNames(fit.fullest()));
  }

  @Override
  public Consumer<CodeBuffer> blocks(
      List<Integer> starts, Statement.Label decided, ObjIntConsumer<CodeBuffer> afterEach) {
    List<LaneValues> all =
        starts.stream().map(at -> new LaneValues(iteration, ops, shape, at)).toList();
    requested.add(effects(all, decided, afterEach, true));
    List<Effect> effects = effects(all, decided, afterEach, false);
    return out -> write(effects, out);
  }

  /** Those for a trial have no branches. */
  private List<Effect> effects(
      List<LaneValues> all,
      Statement.Label decided,
      ObjIntConsumer<CodeBuffer> afterEach,
      boolean isTrial) {
    List<Effect> effects = new ArrayList<>();
    for (List<LaneValues> group : tuning.inSourceOrder() ? Lists.partition(all, 1) : List.of(all)) {
      effects.addAll(tuning.inSourceOrder() ? inSourceOrder(group.get(0)) : List.of());
      if (iteration.search().isPresent()) {
        effects.add(test(group));
        effects.add(Effect.scalar(out -> mask().decide(decided, out)));
      }
      effects.addAll(effects(group, afterEach, isTrial));
    }
    return effects;
  }

  private Hoisting fit(boolean repeats) {
    Stream<List<Effect>> ends = accumulators.stream().map(Accumulator::finish);
    Set<Variable> live = new HashSet<>();
    accumulators.forEach(each -> each.registers.forEach(register -> live.add(register.variable())));
    return Hoisting.fit(
        Stream.concat(requested.stream(), ends).toList(), live, loop.free(), repeats, loop.site());
  }

  @Override
  public void begin(boolean repeats, CodeBuffer out) {
    hoisted = InstructionWriter.hoist(fit(repeats).hoisted(), loop.literals(), out);
    write(accumulators.stream().flatMap(each -> each.start().stream()).toList(), out);
  }

  @Override
  public void finish(CodeBuffer out) {
    hoisted = Map.of();
    accumulators.forEach(each -> write(each.finish(), out));
  }

  @Override
  public void preview(CodeBuffer out) {
    accumulators.forEach(
        each -> InstructionWriter.write(each.finish(), Map.of(), VectorLiterals.inPlace(), out));
  }

  @Override
  public Optional<Hits> hits() {
    return iteration.search().map(search -> mask());
  }

  private void write(List<Effect> effects, CodeBuffer out) {
    InstructionWriter.write(effects, hoisted, loop.literals(), out);
  }

  private List<Effect> effects(
      List<LaneValues> blocks, ObjIntConsumer<CodeBuffer> afterEach, boolean isTrial) {
    List<Effect> effects = new ArrayList<>();
    for (int block = 0; block < blocks.size(); block++) {
      for (Accumulator accumulator : accumulators) {
        effects.add(accumulator.add(blocks.get(block), block));
      }
      for (FilterLanes filter : filters) {
        effects.addAll(filter.effects(blocks.get(block), loop.literals(), isTrial));
      }
      effects.addAll(stores(blocks.get(block)));
      int start = blocks.get(block).firstIteration;
      effects.add(Effect.scalar(out -> afterEach.accept(out, start)));
    }
    return effects;
  }

  /** A store waits for all loads of its block, unless none of them can meet it. */
  private List<Effect> stores(LaneValues values) {
    List<Effect> effects = new ArrayList<>();
    List<Effect> waiting = new ArrayList<>();
    for (StreamAccesses accesses : iteration.streams()) {
      if (accesses.writes()) {
        List<Effect> own = BlockStores.of(values, narrowing, accesses);
        if (iteration.meetsLoads(accesses)) {
          own.stream()
              .flatMap(effect -> effect.inputs().stream())
              .forEach(value -> effects.add(Effect.compute(value)));
        }
        (iteration.meetsLoads(accesses) ? waiting : effects).addAll(own);
      }
    }
    effects.addAll(waiting);
    return effects;
  }

  /** Sets {@code bytes} to the union of the hit masks of these blocks. */
  private Effect test(List<LaneValues> blocks) {
    Node mask = hitLanes();
    Node plain = mask.isNegation() ? mask.left() : mask;
    Vec all =
        blocks.stream()
            .map(block -> block.of(plain, 0))
            .reduce((one, other) -> ops.apply(mask.isNegation() ? Op.AND : Op.OR, 8, one, other))
            .orElseThrow();
    return Effect.execute(new Vec.Held(bytes, 0), ops.byLane("MOVEMASK", 8, all));
  }

  private HitMask mask() {
    return new HitMask(
        iteration.search().orElseThrow(), shape, bytes, noted, hitLanes().isNegation());
  }

  private Node hitLanes() {
    return narrowing.mask(iteration.hit().orElseThrow(), shape.maskLane());
  }

  /** The narrowed nodes that its effects need. */
  List<Node> roots() {
    List<Node> roots = new ArrayList<>();
    iteration.hit().ifPresent(each -> roots.add(narrowing.mask(each)));
    accumulators.forEach(each -> roots.addAll(each.operands));
    filters.forEach(each -> roots.addAll(each.roots()));
    for (StreamAccesses accesses : iteration.streams()) {
      roots.addAll(BlockStores.words(accesses, narrowing));
    }
    return roots;
  }

  /**
   * Computes a block's values in the order of the source. Computing each when it is first needed
   * mostly takes fewer registers, but not where a cipher mixes a large state.
   */
  private List<Effect> inSourceOrder(LaneValues block) {
    return narrowing.inSourceOrder(Node.reachable(roots())).stream()
        .filter(node -> !node.operands.isEmpty() && !node.isNegation() && node.op != Op.TRUNCATE)
        .flatMap(node -> block.parts(node).stream())
        .map(Effect::compute)
        .toList();
  }

  static List<Integer> laneWidths(List<Node> roots) {
    Set<Integer> widths = new TreeSet<>();
    roots.forEach(root -> widths.add(root.bits));
    Node.reachable(roots).stream()
        .filter(node -> node.varies && node.op != Op.INPUT)
        .forEach(node -> widths.add(node.bits));
    return List.copyOf(widths);
  }
}
