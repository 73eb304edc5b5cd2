package org.loops.dsl.x86.vector;

import static org.loops.dsl.x86.vector.BlockShape.HALF_BYTES;
import static org.loops.dsl.x86.vector.VectorOps.control;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.loops.dsl.lowering.vector.graph.AccessStream;
import org.loops.dsl.lowering.vector.graph.Graph;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.graph.Node.Op;
import org.loops.dsl.lowering.vector.legality.Iteration;
import org.loops.dsl.lowering.vector.legality.StreamAccesses;

/** The registers that hold the narrowed nodes, for the iterations of one block. */
final class LaneValues {
  /** For VPSHUFD. */
  private static final int EVEN_LANES = 0x88;

  private record Part(Node node, int part) {}

  final VectorOps ops;
  final BlockShape shape;

  /** How many iterations lie between the position and this block. */
  final int firstIteration;

  final Graph graph;
  final PrivateLanes privates;
  private final Map<AccessStream, BlockLoads> loads = new HashMap<>();
  private final Map<Part, Vec> done = new HashMap<>();

  LaneValues(Iteration iteration, VectorOps ops, BlockShape shape, int firstIteration) {
    this(
        iteration.graph(),
        iteration.streams(),
        new PrivateLanes(shape, iteration.inductions().get(0).origin.site().span()),
        ops,
        shape,
        firstIteration);
  }

  LaneValues(
      Graph graph,
      List<StreamAccesses> streams,
      PrivateLanes privates,
      VectorOps ops,
      BlockShape shape,
      int firstIteration) {
    this.privates = privates;
    this.ops = ops;
    this.shape = shape;
    this.firstIteration = firstIteration;
    this.graph = graph;
    for (StreamAccesses each : streams) {
      loads.put(each.stream, new BlockLoads(ops, shape, each, firstIteration));
    }
  }

  List<Vec> parts(Node node) {
    return IntStream.range(0, shape.parts(node.bits)).mapToObj(part -> of(node, part)).toList();
  }

  /** Those of its parts that have been asked for. */
  List<Vec> known(Node node) {
    return IntStream.range(0, shape.parts(node.bits))
        .mapToObj(part -> done.get(new Part(node, part)))
        .filter(Objects::nonNull)
        .toList();
  }

  Vec of(Node node, int part) {
    Part key = new Part(node, node.varies ? part : 0);
    if (!done.containsKey(key)) {
      done.put(key, ops.making(node.origin, () -> compute(node, key.part())));
    }
    return done.get(key);
  }

  private Vec compute(Node node, int part) {
    int lane = node.bits;
    return switch (node.op) {
      case CONSTANT -> ops.splat(node.value(), lane);
      case INPUT -> input(node, lane, part);
      case LOAD -> loadsOf(node).lanes((Node.Loaded) node.detail, part);
      case PRIVATE ->
          node.detail instanceof Node.PrivateWord word
              ? new Vec.Held(
                  privates.registers(word.variable()).get(part).at(node.origin.site().span()), 0)
              : ops.load(privates.cell((Node.PrivateCell) node.detail, part));
      case TABLE_BYTES -> Lookups.shuffles(ops, (Node.Table) node.detail, of(node.left(), part));
      case PERMUTE -> {
        List<Integer> order = ((Node.ByteOrder) node.detail).sources();
        int size = order.size();
        Vec sources = ops.literal(8, at -> at % HALF_BYTES - at % size + order.get(at % size));
        yield ops.whole("VPSHUFB", of(node.left(), part), sources);
      }
      case TRUNCATE ->
          node.left().op == Op.INPUT ? input(node.left(), lane, part) : packed(node, lane, part);
      case ZERO_EXTEND, SIGN_EXTEND -> extended(node, part);
      case SELECT ->
          ops.blend(of(node.left(), part), of(node.right(), part), of(node.operands.get(2), part));
      case SHIFT_LEFT, SHIFT_RIGHT, SIGNED_SHIFT_RIGHT ->
          node.right().isConstant()
              ? ops.shift(node.op, lane, of(node.left(), part), node.count())
              : ops.shift(node.op, lane, of(node.left(), part), of(node.right(), part));
      default -> binary(node, part);
    };
  }

  BlockLoads loadsOf(Node load) {
    return loads.get(((Node.Loaded) load.detail).stream());
  }

  private Vec input(Node input, int bits, int part) {
    Vec first = ops.broadcast(input, bits);
    long step = ((Node.Input) input.detail).step();
    int lanes = HALF_BYTES * 8 / bits;
    int before = part * shape.lanes(bits);
    IntUnaryOperator inBlock =
        at -> shape.iteration(at / lanes, before + at % lanes % shape.perHalf());
    Vec later = ops.literal(bits, at -> step * (firstIteration + inBlock.applyAsInt(at)));
    return later.equals(ops.zero()) ? first : ops.apply(Op.ADD, bits, first, later);
  }

  private Vec binary(Node node, int part) {
    if (node.op == Op.MULTIPLY && node.bits == Long.SIZE) {
      return longProducts(node.left(), node.right(), part);
    }
    if (node.op == Op.AND) {
      for (List<Node> sides : List.of(node.operands, Lists.reverse(node.operands))) {
        if (sides.get(0).isNegation()) {
          return ops.whole("VPANDN", of(sides.get(0).left(), part), of(sides.get(1), part));
        }
      }
    }
    return ops.apply(node.op, node.bits, of(node.left(), part), of(node.right(), part));
  }

  /** AVX2 multiplies 32 bits by 32, so a longer factor is taken in halves. */
  private Vec longProducts(Node left, Node right, int part) {
    boolean signed = left.fits(Integer.SIZE, true) && right.fits(Integer.SIZE, true);
    Vec product = ops.wideProducts(signed, lowWords(left, part), lowWords(right, part));
    List<Vec> crossed = new ArrayList<>();
    for (List<Node> sides : List.of(List.of(left, right), List.of(right, left))) {
      if (!signed && !sides.get(0).fits(Integer.SIZE, false)) {
        Node high = graph.apply(Op.SHIFT_RIGHT, sides.get(0), Integer.SIZE);
        crossed.add(ops.wideProducts(false, of(high, part), lowWords(sides.get(1), part)));
      }
    }
    if (crossed.isEmpty()) {
      return product;
    }
    Vec sum = crossed.stream().reduce((a, b) -> ops.apply(Op.ADD, Long.SIZE, a, b)).orElseThrow();
    return ops.apply(
        Op.ADD, Long.SIZE, product, ops.shift(Op.SHIFT_LEFT, Long.SIZE, sum, Integer.SIZE));
  }

  private Vec lowWords(Node factor, int part) {
    boolean masksHigh = factor.hasConstant(Op.AND) && factor.right().is(Node.mask(Integer.SIZE));
    return of(masksHigh ? factor.left() : factor, part);
  }

  private Vec extended(Node node, int part) {
    Optional<Vec> direct =
        node.left().detail instanceof Node.Loaded load && 8 * load.significant() == node.left().bits
            ? loadsOf(node.left()).extended(load, node.bits, node.op.isSigned())
            : Optional.empty();
    return direct.orElseGet(() -> unpacked(node.left(), node.op.isSigned(), node.bits, part));
  }

  private Vec unpacked(Node word, boolean signed, int bits, int part) {
    if (bits == word.bits) {
      return of(word, part);
    }
    Vec narrow = unpacked(word, signed, bits / 2, part / 2);
    Vec above = !signed ? ops.zero() : word.fits(1, true) ? narrow : ops.signs(narrow, bits / 2);
    return ops.unpack(part % 2 == 1, bits / 2, narrow, above);
  }

  /** A truncation's operand in lanes of that width. Packing saturates, so it must fit first. */
  private Vec packed(Node truncation, int bits, int part) {
    Node word = truncation.left();
    if (bits == word.bits) {
      return of(word, part);
    }
    int wide = 2 * bits;
    Vec low = packed(truncation, wide, 2 * part);
    Vec high = shape.parts(wide) > shape.parts(bits) ? packed(truncation, wide, 2 * part + 1) : low;
    if (wide == Long.SIZE) {
      Vec first = ops.whole("VPSHUFD", low, control(EVEN_LANES));
      return low.equals(high)
          ? first
          : ops.unpack(false, wide, first, ops.whole("VPSHUFD", high, control(EVEN_LANES)));
    }
    if (word.fits(truncation.bits, true)) {
      return ops.byLane("VPACKSS", wide, low, high);
    }
    if (!word.fits(truncation.bits, false) && wide == Math.min(word.bits, Integer.SIZE)) {
      Vec mask = ops.splat(Node.mask(truncation.bits), wide);
      return ops.byLane("VPACKUS", wide, ops.and(low, mask), ops.and(high, mask));
    }
    return ops.byLane("VPACKUS", wide, low, high);
  }
}
