package org.loops.dsl.x86.vector;

import com.google.common.collect.Maps;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.ir.analysis.Sum;
import org.loops.dsl.lowering.vector.graph.Affine;
import org.loops.dsl.lowering.vector.graph.Graph;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.graph.Node.Op;

/**
 * Rewrites an iteration's values for lanes. It asks each for just the low bits that its user needs,
 * and so moves truncations up to the loads: {@code (8u)((32u)a + (32u)b)} is a sum of bytes.
 * Conditions become masks, and what AVX2 lacks at one width is done at another.
 */
public final class Narrowing {
  private record Demand(Node node, int bits) {}

  private final Graph graph;
  final Affine affine;
  private final HighHalves halves;
  private final int widestSplit;
  private final Map<Demand, Node> done = new LinkedHashMap<>();
  private final Map<Node, Integer> naturalLanes = new HashMap<>();

  /** The high bits of a word of 32 to {@code widestSplit} bits are computed in half-size lanes. */
  public Narrowing(Graph graph, int widestSplit) {
    this.graph = graph;
    this.affine = new Affine(graph);
    this.halves = new HighHalves(graph, this);
    this.widestSplit = widestSplit;
  }

  /** Those of these narrowed nodes that stand for a value of the source, in the source's order. */
  List<Node> inSourceOrder(Set<Node> narrowed) {
    return done.entrySet().stream()
        .sorted(Comparator.comparingInt(each -> each.getKey().node().id))
        .map(Map.Entry::getValue)
        .filter(narrowed::contains)
        .distinct()
        .toList();
  }

  /** What those values of the source have been narrowed to. */
  List<Node> formsOf(Set<Node> sources) {
    return List.copyOf(Maps.filterKeys(done, demand -> sources.contains(demand.node())).values());
  }

  /** The low bits of a word. */
  public Node low(Node node, int bits) {
    Demand demand = new Demand(node, bits);
    if (!done.containsKey(demand)) {
      Node.Origin outer = graph.workOn(node.origin);
      done.put(demand, narrow(node, bits));
      graph.workOn(outer);
    }
    return done.get(demand);
  }

  private Node narrow(Node node, int bits) {
    return switch (node.op) {
      case CONSTANT, INPUT, LOAD, PRIVATE -> graph.resize(node, bits, false);
      case ADD, SUBTRACT, MULTIPLY, AND, OR, XOR ->
          graph.apply(node.op, low(node.left(), bits), low(node.right(), bits));
      case TRUNCATE, ZERO_EXTEND, SIGN_EXTEND ->
          graph.resize(
              low(node.left(), Math.min(bits, node.left().bits)), bits, node.op.isSigned());
      case SHIFT_LEFT -> shift(Op.SHIFT_LEFT, low(node.left(), bits), node.right());
      case SHIFT_RIGHT, SIGNED_SHIFT_RIGHT ->
          average(node, bits).orElseGet(() -> shiftRight(node, bits));
      case MIN, MAX, SIGNED_MIN, SIGNED_MAX -> extremum(node, bits);
      case SELECT ->
          select(mask(node.left(), bits), low(node.right(), bits), low(node.operands.get(2), bits));
      case PERMUTE -> {
        Node whole = low(node.left(), node.bits);
        yield graph.resize(graph.node(Op.PERMUTE, node.bits, node.detail, whole), bits, false);
      }
      case LOOKUP -> Lookups.narrowed(graph, (Node.Table) node.detail, low(node.left(), bits));
      default -> throw new IllegalArgumentException(node.op + " is in lanes already");
    };
  }

  /** Only lanes of 32 and 64 bits have a count each. */
  private Node shift(Op op, Node word, Node count) {
    int bits =
        Math.max(word.bits, count.isConstant() ? 8 : count.varies ? Integer.SIZE : Short.SIZE);
    Node own = graph.resize(low(count, Math.min(bits, count.bits)), bits, false);
    return graph.resize(
        graph.apply(op, graph.resize(word, bits, op.isSigned()), own), word.bits, false);
  }

  /** {@code (a + b + 1) >> 1} needs no lane that holds the sum. */
  private Optional<Node> average(Node node, int bits) {
    if (node.op != Op.SHIFT_RIGHT || !node.right().is(1)) {
      return Optional.empty();
    }
    Sum<Node> sum = affine.of(node.left());
    List<Node> terms = List.copyOf(sum.terms().keySet());
    int lane = terms.stream().mapToInt(term -> term.lane(8, false)).max().orElse(node.bits);
    if (sum.constant() != 1
        || !List.copyOf(sum.terms().values()).equals(List.of(1L, 1L))
        || lane > Short.SIZE
        || lane == node.bits) {
      return Optional.empty();
    }
    Node mean = graph.apply(Op.AVERAGE, low(terms.get(0), lane), low(terms.get(1), lane));
    return Optional.of(graph.resize(mean, bits, false));
  }

  private Node shiftRight(Node node, int bits) {
    Node word = node.left();
    boolean signed = node.op.isSigned();
    int lane = word.lane(bits, signed);
    if (!node.right().isConstant()) {
      return graph.resize(shift(node.op, low(word, lane), node.right()), bits, false);
    }
    int count = node.count();
    while (lane > bits && count + bits <= lane / 2) {
      lane /= 2;
    }
    // A narrower value that is extended afterwards takes fewer registers.
    int least = word.lane(Integer.SIZE, signed);
    if (least < lane && least <= widestSplit && count >= least / 2) {
      lane = least;
    }
    int half = lane / 2;
    if (lane >= Integer.SIZE && lane <= widestSplit && count >= half) {
      Node shifted = graph.apply(node.op, halves.high(word, lane), (long) count - half);
      return graph.resize(shifted, bits, signed);
    }
    if (lane >= Integer.SIZE && lane <= widestSplit && bits <= half) {
      Node top = graph.apply(Op.SHIFT_LEFT, halves.high(word, lane), (long) half - count);
      Node bottom = graph.apply(Op.SHIFT_RIGHT, low(word, half), count);
      return graph.resize(graph.apply(Op.OR, top, bottom), bits, false);
    }
    boolean needsSign = signed && (count + bits > lane || lane < Long.SIZE);
    return graph.resize(graph.apply(Op.shiftRight(needsSign), low(word, lane), count), bits, false);
  }

  /** A lane in which words have their order, and how they are extended from it. */
  record Lane(int bits, boolean signed) {}

  /** The narrowest lane that holds these words whole, and that they need no packing for. */
  Lane lane(List<Node> words, int least, boolean preferSigned) {
    int natural = Math.max(least, words.stream().mapToInt(this::natural).max().orElseThrow());
    int unsigned = words.stream().mapToInt(word -> word.lane(natural, false)).max().orElseThrow();
    int signed = words.stream().mapToInt(word -> word.lane(natural, true)).max().orElseThrow();
    return signed < unsigned || (signed == unsigned && preferSigned)
        ? new Lane(signed, true)
        : new Lane(unsigned, false);
  }

  /** The widest lane that computing even the lowest byte of a word passes through. */
  private int natural(Node node) {
    if (!naturalLanes.containsKey(node)) {
      int widest = 8;
      if (node.varies && node.detail instanceof Node.Loaded load) {
        widest = 8 * Integer.highestOneBit(2 * load.significant() - 1);
      } else if (node.op == Op.LOOKUP || node.op == Op.PRIVATE) {
        widest = node.bits;
      } else if (node.varies) {
        widest = node.operands.stream().mapToInt(this::natural).max().orElse(8);
        if (node.op == Op.SHIFT_RIGHT || node.op == Op.SIGNED_SHIFT_RIGHT) {
          int lane = node.left().lane(8, node.op.isSigned());
          widest = Math.max(widest, lane >= Integer.SIZE && lane <= widestSplit ? lane / 2 : lane);
        } else if (node.op == Op.MULTIPLY) {
          widest = Math.max(widest, Short.SIZE);
        }
      }
      naturalLanes.put(node, node.bits == Node.CONDITION ? widest : Math.min(widest, node.bits));
    }
    return naturalLanes.get(node);
  }

  private Node extremum(Node node, int bits) {
    Lane lane = lane(node.operands, Math.min(bits, Integer.SIZE), node.op.isSigned());
    Op op = Op.extremum(node.op.isMinimum(), node.op.isSigned() && lane.signed());
    Node chosen = graph.apply(op, low(node.left(), lane.bits()), low(node.right(), lane.bits()));
    return graph.resize(chosen, bits, lane.signed());
  }

  /** A condition as all ones or all zeros, in lanes of that width. */
  Node mask(Node condition, int bits) {
    Node mask = mask(condition);
    return mask.isNegation()
        ? graph.not(graph.resize(mask.left(), bits, true))
        : graph.resize(mask, bits, true);
  }

  /** A condition in the lanes that compute it. A negation stays outermost, where it is free. */
  Node mask(Node condition) {
    Demand demand = new Demand(condition, Node.CONDITION);
    if (!done.containsKey(demand)) {
      Node.Origin outer = graph.workOn(condition.origin);
      done.put(demand, condition.op.isComparison() ? comparison(condition) : connective(condition));
      graph.workOn(outer);
    }
    return done.get(demand);
  }

  private Node connective(Node condition) {
    if (condition.isConstant()) {
      return graph.constant(-condition.value(), 8);
    }
    if (condition.isNegation()) {
      return graph.not(mask(condition.left()));
    }
    int bits = Math.min(mask(condition.left()).bits, mask(condition.right()).bits);
    Node left = mask(condition.left(), bits);
    Node right = mask(condition.right(), bits);
    if (condition.op != Op.XOR && left.isNegation() && right.isNegation()) {
      return graph.not(
          graph.apply(condition.op == Op.AND ? Op.OR : Op.AND, left.left(), right.left()));
    }
    return graph.apply(condition.op, left, right);
  }

  private Node comparison(Node condition) {
    int bits = lane(condition.operands, 8, condition.op.isSigned()).bits();
    boolean signed = condition.op.isSigned() && lane(condition.operands, 8, true).signed();
    Node left = low(condition.left(), bits);
    Node right = low(condition.right(), bits);
    return condition.op == Op.EQUAL
        ? graph.node(Op.EQUAL, bits, left, right)
        : greater(left, right, signed);
  }

  /** AVX2 compares only signed lanes. */
  Node greater(Node left, Node right, boolean signed) {
    int bits = left.bits;
    if (signed || (left.fits(bits - 1, false) && right.fits(bits - 1, false))) {
      return graph.node(Op.SIGNED_GREATER, bits, left, right);
    }
    if (bits == Long.SIZE || !left.varies || !right.varies) {
      long sign = 1L << (bits - 1);
      return greater(graph.apply(Op.XOR, left, sign), graph.apply(Op.XOR, right, sign), true);
    }
    return graph.not(graph.node(Op.EQUAL, bits, graph.apply(Op.MIN, left, right), left));
  }

  /** Lanes that are all zero just if the condition holds in no iteration. */
  Node witness(Node condition) {
    Node mask = mask(condition);
    return mask.isNegation() && mask.left().op == Op.EQUAL
        ? graph.apply(Op.XOR, mask.left().left(), mask.left().right())
        : mask;
  }

  Node select(Node mask, Node then, Node otherwise) {
    if (mask.isNegation()) {
      return select(mask.left(), /* then= */ otherwise, /* otherwise= */ then);
    }
    return cheaply(mask, then, otherwise)
        .or(() -> cheaply(graph.not(mask), /* then= */ otherwise, /* otherwise= */ then))
        .orElseGet(() -> graph.node(Op.SELECT, then.bits, mask, then, otherwise));
  }

  /** {@code c ? x + y : x} is {@code x + (y & c)}, which needs no blend. */
  private Optional<Node> cheaply(Node mask, Node then, Node otherwise) {
    if (otherwise.is(0)) {
      return Optional.of(graph.apply(Op.AND, mask, then));
    }
    boolean zeroIsNeutral =
        then.op == Op.ADD || then.op == Op.SUBTRACT || then.op == Op.XOR || then.op == Op.OR;
    return zeroIsNeutral && then.left().equals(otherwise)
        ? Optional.of(graph.apply(then.op, otherwise, graph.apply(Op.AND, mask, then.right())))
        : Optional.empty();
  }
}
