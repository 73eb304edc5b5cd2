package org.loops.dsl.lowering.vector;

import static org.loops.dsl.lowering.vector.BlockShape.HALF_BITS;

import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.loops.dsl.arch.Target;
import org.loops.dsl.ir.Place;
import org.loops.dsl.lowering.vector.Node.Op;

/** The effects of blocks of one shape: the test of a search, then the reductions and the stores. */
final class BlockCode {
  final BlockShape shape;
  final Narrowing narrowing;
  private final Turn turn;
  private final VectorOps ops;
  private final List<Accumulator> accumulators;

  BlockCode(Turn turn, Narrowing narrowing, BlockShape shape, int copies, Target target) {
    this.turn = turn;
    this.narrowing = narrowing;
    this.shape = shape;
    this.ops = new VectorOps(target, shape.bits());
    this.accumulators =
        turn.reductions().stream()
            .map(each -> new Accumulator(each, narrowing, shape, ops, copies))
            .toList();
  }

  List<Effect> start() {
    return accumulators.stream().flatMap(each -> each.start().stream()).toList();
  }

  List<List<Effect>> finish() {
    return accumulators.stream().map(Accumulator::finish).toList();
  }

  /** So many blocks, one after another from that turn on. */
  List<LaneValues> blocks(int firstTurn, int count) {
    return IntStream.range(0, count)
        .mapToObj(block -> new LaneValues(turn, ops, shape, firstTurn + block * shape.turns()))
        .toList();
  }

  List<Effect> effects(List<LaneValues> blocks) {
    List<Effect> effects = new ArrayList<>();
    for (int block = 0; block < blocks.size(); block++) {
      for (Accumulator accumulator : accumulators) {
        effects.addAll(accumulator.add(blocks.get(block), block));
      }
      effects.addAll(stores(blocks.get(block)));
    }
    return effects;
  }

  /** A store waits for all loads of its block, unless none of them can meet it. */
  private List<Effect> stores(LaneValues values) {
    List<Effect> effects = new ArrayList<>();
    List<Effect> waiting = new ArrayList<>();
    for (StreamAccesses accesses : turn.streams()) {
      if (accesses.writes()) {
        List<Effect> own = BlockStores.of(values, narrowing, accesses);
        if (turn.meetsLoads(accesses)) {
          own.stream()
              .flatMap(effect -> effect.inputs().stream())
              .forEach(value -> effects.add(new Effect.Compute(value)));
        }
        (turn.meetsLoads(accesses) ? waiting : effects).addAll(own);
      }
    }
    effects.addAll(waiting);
    return effects;
  }

  /**
   * Sets {@code bytes} to a bit for each byte of a register whose lanes are all ones in the turns
   * that count for the search, in any of these blocks. The bits are inverted if {@link
   * #isInverted}.
   */
  Effect test(List<LaneValues> blocks, Place.Var bytes) {
    Node mask = hits();
    Node plain = mask.isNegation() ? mask.left() : mask;
    Vec all =
        blocks.stream()
            .map(block -> block.of(plain, 0))
            .reduce((one, other) -> ops.apply(mask.isNegation() ? Op.AND : Op.OR, 8, one, other))
            .orElseThrow();
    return new Effect.Deliver(new Vec.Held(bytes, 0), ops.byLane("MOVEMASK", 8, all));
  }

  boolean isInverted() {
    return hits().isNegation();
  }

  private Node hits() {
    return narrowing.mask(turn.hit().orElseThrow(), maskLane());
  }

  /** The width at which the turns fill just one register. */
  int maskLane() {
    return HALF_BITS / shape.perHalf();
  }

  /** The narrowed nodes that its effects need. */
  List<Node> roots() {
    List<Node> roots = new ArrayList<>();
    turn.hit().ifPresent(each -> roots.add(narrowing.mask(each)));
    accumulators.forEach(each -> roots.addAll(each.operands()));
    turn.streams()
        .forEach(
            each ->
                BlockStores.inLanes(each, narrowing)
                    .values()
                    .forEach(stored -> roots.add(stored.word())));
    return roots;
  }

  /**
   * Computes a block's values in the order of the source. Computing each when it is first needed
   * mostly takes fewer registers, but not in rounds that mix a large state.
   */
  List<Effect> inSourceOrder(LaneValues block) {
    return narrowing.inSourceOrder(Node.reachable(roots())).stream()
        .filter(node -> !node.operands.isEmpty() && !node.isNegation() && node.op != Op.TRUNCATE)
        .flatMap(node -> block.parts(node).stream())
        .<Effect>map(Effect.Compute::new)
        .toList();
  }

  /** The widths of the lanes that it computes in. */
  SortedSet<Integer> laneWidths() {
    List<Node> roots = roots();
    SortedSet<Integer> widths = new TreeSet<>();
    roots.forEach(root -> widths.add(root.bits));
    Node.reachable(roots).stream()
        .filter(node -> node.varies && node.op != Op.INPUT)
        .forEach(node -> widths.add(node.bits));
    return widths;
  }
}
