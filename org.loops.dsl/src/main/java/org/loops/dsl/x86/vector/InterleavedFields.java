package org.loops.dsl.x86.vector;

import static org.loops.dsl.x86.vector.BlockShape.HALF_BYTES;

import com.google.common.collect.Lists;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.loops.dsl.lowering.vector.graph.AccessStream;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.graph.Node.Op;
import org.loops.dsl.lowering.vector.legality.Reduction;

/**
 * Computes a register of records with their fields side by side, as they lie in memory, where an
 * iteration does the same to each field but for the constants. {@code a[2i] += 1; a[2i+1] += 5;} is
 * one addition of {@code 1, 5, 1, 5, ...}, with no shuffle.
 */
final class InterleavedFields {
  private final LaneValues values;
  private final VectorOps ops;
  private final List<Integer> ranks;
  private final int bits;
  private final Map<List<Node>, Optional<Vec>> done = new HashMap<>();

  /** Each lane of a half belongs to the iteration of that rank. */
  InterleavedFields(LaneValues values, List<Integer> ranks, int bits) {
    this.values = values;
    this.ops = values.ops;
    this.ranks = ranks;
    this.bits = bits;
  }

  /** The register that has one of these nodes in each lane of a half, if they are alike. */
  Optional<Vec> of(List<Node> lanes) {
    if (!done.containsKey(lanes)) {
      done.put(lanes, compute(lanes));
    }
    return done.get(lanes);
  }

  /**
   * The same for any nodes, if all lanes belong to one iteration. A load that is joined to each of
   * them last, as a message is to its key stream, is spared the transposition.
   */
  Vec transposed(List<Node> lanes) {
    Op op = lanes.get(0).op;
    if (of(lanes).isEmpty()
        && (op == Op.ADD || op.isBitwise())
        && lanes.stream()
            .allMatch(
                each ->
                    each.op == op && each.operands.stream().anyMatch(InterleavedFields::moves))) {
      List<List<Node>> sides =
          lanes.stream()
              .map(each -> moves(each.right()) ? each.operands : Lists.reverse(each.operands))
              .toList();
      Optional<Vec> loads = loaded(Lists.transform(sides, each -> each.get(1)));
      if (loads.isPresent()) {
        return ops.apply(
            op, bits, transposed(sides.stream().map(each -> each.get(0)).toList()), loads.get());
      }
    }
    int rank = ranks.get(0);
    return of(lanes)
        .orElseGet(
            () ->
                Shuffles.transposed(
                    ops,
                    lanes.stream().map(each -> values.of(each, rank / lanes.size())).toList(),
                    bits,
                    rank % lanes.size()));
  }

  private static boolean moves(Node node) {
    return node.op == Op.LOAD && node.varies;
  }

  private Optional<Vec> compute(List<Node> lanes) {
    Node first = lanes.get(0);
    if (lanes.stream().allMatch(Node::isConstant)) {
      return Optional.of(
          ops.literal(bits, at -> lanes.get(at % (8 * HALF_BYTES / bits) % lanes.size()).value()));
    }
    if (lanes.stream().allMatch(each -> each.op == Op.LOAD)) {
      return loaded(lanes);
    }
    if (Set.copyOf(lanes).size() == 1) {
      return Optional.of(first.varies || first.readsMemory ? spread(first) : values.of(first, 0));
    }
    return lanes.stream()
        .map(each -> each.op)
        .distinct()
        .flatMap(op -> operation(op, lanes).stream())
        .findFirst();
  }

  /** A value that all fields share is computed once, and then copied to each. */
  private Vec spread(Node shared) {
    int size = bits / Byte.SIZE;
    int lanes = values.shape.lanes(bits);
    Map<Integer, Shuffles.Source> wanted = new TreeMap<>();
    for (int at = 0; at < ranks.size() * size; at++) {
      int rank = ranks.get(at / size);
      Shuffles.Source source =
          new Shuffles.Source(values.of(shared, rank / lanes), rank % lanes * size + at % size);
      for (int half = 0; half < values.shape.halves(); half++) {
        wanted.put(half * HALF_BYTES + at, source);
      }
    }
    return Shuffles.pick(ops, wanted, Set.of());
  }

  private Optional<Vec> operation(Op op, List<Node> lanes) {
    boolean isEverywhere = lanes.stream().allMatch(each -> each.op == op);
    if (op == Op.ADD || op.isBitwise()) {
      // A field that lacks the operation has it with the constant that changes nothing.
      Node identity = values.graph.constant(Reduction.identity(op, bits), bits);
      Predicate<Node> has = each -> isEverywhere || each.hasConstant(op);
      return lanes.stream().noneMatch(has)
          ? Optional.empty()
          : both(
              op,
              lanes.stream().map(each -> has.test(each) ? each.left() : each).toList(),
              lanes.stream().map(each -> has.test(each) ? each.right() : identity).toList());
    }
    if (!isEverywhere) {
      return Optional.empty();
    }
    return switch (op) {
      case MULTIPLY -> bits == Long.SIZE ? Optional.empty() : pairwise(op, lanes);
      case SUBTRACT, AVERAGE, HIGH_PRODUCT, SIGNED_HIGH_PRODUCT -> pairwise(op, lanes);
      case MIN, MAX, SIGNED_MIN, SIGNED_MAX, EQUAL, SIGNED_GREATER -> pairwise(op, lanes);
      case SHIFT_LEFT, SHIFT_RIGHT, SIGNED_SHIFT_RIGHT ->
          lanes.get(0).hasConstant(op) && Set.copyOf(operands(lanes, 1)).size() == 1
              ? of(operands(lanes, 0))
                  .map(words -> ops.shift(op, bits, words, lanes.get(0).count()))
              : Optional.empty();
      case SELECT -> {
        Optional<Vec> mask = of(operands(lanes, 0));
        Optional<Vec> then = mask.flatMap(found -> of(operands(lanes, 1)));
        Optional<Vec> otherwise = then.flatMap(found -> of(operands(lanes, 2)));
        yield otherwise.map(each -> ops.blend(mask.get(), then.get(), each));
      }
      default -> Optional.empty();
    };
  }

  private static List<Node> operands(List<Node> lanes, int index) {
    return lanes.stream().map(each -> each.operands.get(index)).toList();
  }

  private Optional<Vec> pairwise(Op op, List<Node> lanes) {
    return both(op, operands(lanes, 0), operands(lanes, 1));
  }

  private Optional<Vec> both(Op op, List<Node> lefts, List<Node> rights) {
    return of(lefts).flatMap(left -> of(rights).map(right -> ops.apply(op, bits, left, right)));
  }

  /** Loads from one record of one stream take a shuffle at most. */
  private Optional<Vec> loaded(List<Node> lanes) {
    List<Node.Loaded> loads = lanes.stream().map(each -> (Node.Loaded) each.detail).toList();
    AccessStream stream = loads.get(0).stream();
    IntSummaryStatistics own =
        loads.stream()
            .flatMap(each -> each.offsets().stream())
            .mapToInt(offset -> offset)
            .filter(offset -> offset != Node.Loaded.ZERO)
            .summaryStatistics();
    if (!loads.stream().allMatch(each -> each.stream().equals(stream))
        || (stream.stride() != 0 && own.getMax() - own.getMin() >= Math.abs(stream.stride()))) {
      return Optional.empty();
    }
    return Optional.of(values.loadsOf(lanes.get(0)).gather(loads, ranks));
  }
}
