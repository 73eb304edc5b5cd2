package org.loops.dsl.lowering.vector.graph;

import static org.loops.dsl.lowering.vector.graph.Node.Loaded.ZERO;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.loops.dsl.ir.Place;
import org.loops.dsl.lowering.vector.graph.Node.Op;

/**
 * Makes the nodes of one loop, each once and as simple as it can be. Bytes that a body loads one by
 * one and shifts together become one load, since a shuffle fetches them in any order.
 */
public final class Graph {
  private record Key(Op op, int bits, List<Node> operands, Node.Detail detail) {}

  private final Map<Key, Node> nodes = new HashMap<>();

  /** The node as it is given. */
  public Node node(Op op, int bits, Node.Detail detail, Node... operands) {
    Key key = new Key(op, bits, List.of(operands), detail);
    return nodes.computeIfAbsent(
        key, absent -> new Node(op, bits, key.operands(), detail, nodes.size()));
  }

  public Node node(Op op, int bits, Node... operands) {
    return node(op, bits, new Node.None(), operands);
  }

  public Node constant(long value, int bits) {
    return node(Op.CONSTANT, bits, new Node.Known(value & Node.mask(bits)));
  }

  /** What a 64-bit variable of the vector code itself holds. */
  public Node word(Place.Var variable) {
    return node(
        Op.INPUT,
        Long.SIZE,
        new Node.Input(variable, WrappedInterval.whole(Long.SIZE, false), 0, false));
  }

  public Node load(AccessStream stream, List<Integer> offsets) {
    Node.Loaded bytes = new Node.Loaded(stream, offsets);
    int bits = 8 * offsets.size();
    return bytes.significant() == 0 ? constant(0, bits) : node(Op.LOAD, bits, bytes);
  }

  /** A load of so many bytes, each of which is a byte of that one, or zero if it has none there. */
  private Node reload(Node load, int bytes, IntUnaryOperator source) {
    Node.Loaded old = (Node.Loaded) load.detail;
    return load(
        old.stream(),
        IntStream.range(0, bytes)
            .map(source)
            .mapToObj(at -> at >= 0 && at < old.offsets().size() ? old.offsets().get(at) : ZERO)
            .toList());
  }

  public Node permute(Node word, IntUnaryOperator source) {
    int bytes = word.bits / 8;
    List<Integer> order = IntStream.range(0, bytes).map(source).boxed().toList();
    if (order.equals(IntStream.range(0, bytes).boxed().toList())) {
      return word;
    }
    return word.op == Op.LOAD
        ? reload(word, bytes, source)
        : node(Op.PERMUTE, word.bits, new Node.ByteOrder(order), word);
  }

  /** Truncates, or extends. */
  public Node resize(Node word, int bits, boolean signed) {
    if (bits == word.bits) {
      return word;
    }
    if (word.isConstant()) {
      return constant(signed ? word.signedValue() : word.value(), bits);
    }
    boolean narrows = bits < word.bits;
    boolean withSign = signed && !word.fits(word.bits - 1, false);
    if (word.op == Op.LOAD && (narrows || !withSign)) {
      return reload(word, bits / 8, at -> at);
    }
    if (word.op == Op.TRUNCATE && (narrows || word.left().fits(word.bits, signed))) {
      return resize(word.left(), bits, signed);
    }
    if (word.op == Op.ZERO_EXTEND || (word.op == Op.SIGN_EXTEND && (narrows || signed))) {
      return resize(word.left(), bits, word.op.isSigned());
    }
    return node(narrows ? Op.TRUNCATE : withSign ? Op.SIGN_EXTEND : Op.ZERO_EXTEND, bits, word);
  }

  public Node not(Node word) {
    return apply(Op.XOR, word, -1);
  }

  public Node negate(Node word) {
    return apply(Op.SUBTRACT, constant(0, word.bits), word);
  }

  public Node apply(Op op, Node left, long right) {
    return apply(op, left, constant(right, left.bits));
  }

  /** An operation on two words of one width. */
  public Node apply(Op op, Node left, Node right) {
    if (op.isCommutative() && rank(left) < rank(right)) {
      return apply(op, /* left= */ right, /* right= */ left);
    }
    if (left.isConstant() && right.isConstant()) {
      return constant(fold(op, left, right), left.bits);
    }
    Optional<Node> simpler =
        right.isConstant() ? withConstant(op, left, right) : withVariable(op, left, right);
    return simpler.orElseGet(() -> node(op, left.bits, left, right));
  }

  /** Constants go to the right, then what the loop does not change. */
  private static long rank(Node node) {
    return node.isConstant() ? -1 : node.id + (node.varies ? 1L << 32 : 0);
  }

  private static long fold(Op op, Node left, Node right) {
    BigInteger one = left.range(op.isSigned()).min();
    BigInteger other = right.range(op.isSigned()).min();
    int count = right.range(false).min().min(BigInteger.valueOf(left.bits)).intValue();
    BigInteger result =
        switch (op) {
          case ADD -> one.add(other);
          case SUBTRACT -> one.subtract(other);
          case MULTIPLY -> one.multiply(other);
          case HIGH_PRODUCT, SIGNED_HIGH_PRODUCT -> one.multiply(other).shiftRight(left.bits);
          case AVERAGE -> one.add(other).add(BigInteger.ONE).shiftRight(1);
          case AND -> one.and(other);
          case OR -> one.or(other);
          case XOR -> one.xor(other);
          case SHIFT_LEFT -> one.shiftLeft(count);
          case SHIFT_RIGHT, SIGNED_SHIFT_RIGHT -> one.shiftRight(count);
          case MIN, SIGNED_MIN -> one.min(other);
          case MAX, SIGNED_MAX -> one.max(other);
          default -> throw new IllegalArgumentException(op + " is no operation on two words");
        };
    return result.longValue();
  }

  private Optional<Node> withConstant(Op op, Node left, Node right) {
    long value = right.value();
    if (op == Op.SHIFT_LEFT || op == Op.SHIFT_RIGHT || op == Op.SIGNED_SHIFT_RIGHT) {
      return shifted(
          op, left, Long.compareUnsigned(value, left.bits) < 0 ? (int) value : left.bits);
    }
    if (op == Op.SUBTRACT) {
      return Optional.of(apply(Op.ADD, left, -value));
    }
    if (value == 0 && !op.isExtremum() && op != Op.AVERAGE) {
      return Optional.of(op == Op.ADD || op == Op.OR || op == Op.XOR ? left : right);
    }
    if ((op == Op.ADD || op == Op.MULTIPLY || op.isBitwise()) && left.hasConstant(op)) {
      return Optional.of(apply(op, left.left(), apply(op, left.right(), right)));
    }
    if (op == Op.MULTIPLY && Long.bitCount(value) == 1) {
      return Optional.of(apply(Op.SHIFT_LEFT, left, Long.numberOfTrailingZeros(value)));
    }
    if (op == Op.AND && left.fits(Long.numberOfTrailingZeros(~value), false)) {
      return Optional.of(left);
    }
    return withVariable(op, left, right);
  }

  private Optional<Node> shifted(Op op, Node word, int count) {
    int bits = word.bits;
    if (count == 0) {
      return Optional.of(word);
    }
    if (op == Op.SIGNED_SHIFT_RIGHT) {
      if (word.fits(bits - 1, false)) {
        return Optional.of(apply(Op.SHIFT_RIGHT, word, count));
      }
      return count == bits ? Optional.of(apply(op, word, bits - 1L)) : Optional.empty();
    }
    if (count == bits || (op == Op.SHIFT_RIGHT && word.fits(count, false))) {
      return Optional.of(constant(0, bits));
    }
    if (word.hasConstant(op)) {
      return Optional.of(apply(op, word.left(), (long) word.count() + count));
    }
    if (word.op == Op.LOAD && count % 8 == 0) {
      int bytes = op == Op.SHIFT_LEFT ? -count / 8 : count / 8;
      return Optional.of(reload(word, bits / 8, at -> at + bytes));
    }
    boolean masksLostBits =
        op == Op.SHIFT_LEFT
            && word.hasConstant(Op.AND)
            && Long.numberOfTrailingZeros(~word.right().value()) >= bits - count;
    return masksLostBits ? Optional.of(apply(op, word.left(), count)) : Optional.empty();
  }

  private Optional<Node> withVariable(Op op, Node left, Node right) {
    if (left.equals(right) && (op == Op.SUBTRACT || op.isBitwise())) {
      return Optional.of(op == Op.AND || op == Op.OR ? left : constant(0, left.bits));
    }
    if (op == Op.MULTIPLY
        && left.op == op
        && left.varies
        && !left.right().varies
        && !right.varies) {
      return Optional.of(apply(op, left.left(), apply(op, left.right(), right)));
    }
    boolean joins = op == Op.OR || op == Op.XOR || op == Op.ADD;
    return joins
            && left.detail instanceof Node.Loaded one
            && right.detail instanceof Node.Loaded other
        ? joined(one, other)
        : Optional.empty();
  }

  private Optional<Node> joined(Node.Loaded one, Node.Loaded other) {
    List<Integer> offsets = new ArrayList<>();
    for (int at = 0; at < one.offsets().size(); at++) {
      int first = one.offsets().get(at);
      int second = other.offsets().get(at);
      if (!one.stream().equals(other.stream()) || (first != ZERO && second != ZERO)) {
        return Optional.empty();
      }
      offsets.add(first == ZERO ? second : first);
    }
    return Optional.of(load(one.stream(), offsets));
  }

  /** A comparison as a condition. */
  public Node compare(Op op, Node left, Node right) {
    if (left.isConstant() && right.isConstant()) {
      int order = left.range(op.isSigned()).min().compareTo(right.range(op.isSigned()).min());
      return constant((op == Op.EQUAL ? order == 0 : order > 0) ? 1 : 0, Node.CONDITION);
    }
    if (op == Op.EQUAL && rank(left) < rank(right)) {
      return compare(op, /* left= */ right, /* right= */ left);
    }
    if (op == Op.EQUAL && right.isConstant() && isChoiceOfConstants(left)) {
      Node then = compare(op, left.right(), right);
      return select(left.left(), then, compare(op, left.operands.get(2), right));
    }
    return node(op, Node.CONDITION, left, right);
  }

  public Node isSet(Node word) {
    return not(compare(Op.EQUAL, word, constant(0, word.bits)));
  }

  public static boolean isChoiceOfConstants(Node node) {
    return node.op == Op.SELECT
        && (node.right().isConstant() || node.operands.get(2).isConstant())
        && node.operands.subList(1, 3).stream()
            .allMatch(side -> side.isConstant() || isChoiceOfConstants(side));
  }

  /**
   * A choice by a condition. One between the sides of its own comparison is a minimum or maximum.
   */
  public Node select(Node condition, Node then, Node otherwise) {
    if (condition.isConstant() || then.equals(otherwise)) {
      return condition.is(0) ? otherwise : then;
    }
    if (condition.isNegation()) {
      return select(condition.left(), /* then= */ otherwise, /* otherwise= */ then);
    }
    if (then.bits == Node.CONDITION) {
      Node second = apply(Op.AND, not(condition), otherwise);
      return apply(Op.OR, apply(Op.AND, condition, then), second);
    }
    if (condition.op == Op.GREATER || condition.op == Op.SIGNED_GREATER) {
      boolean signed = condition.op.isSigned();
      int bits = condition.left().bits;
      List<Node> sides = List.of(resize(then, bits, signed), resize(otherwise, bits, signed));
      if (then.bits <= bits && Set.copyOf(sides).equals(Set.copyOf(condition.operands))) {
        return apply(Op.extremum(sides.get(0).equals(condition.right()), signed), then, otherwise);
      }
      Optional<Node> distance =
          then.bits == bits ? distance(condition, then, otherwise) : Optional.empty();
      if (distance.isPresent()) {
        return distance.get();
      }
      if (!signed && then.bits == bits && subtractsWhereItFits(condition, then, otherwise)) {
        return apply(Op.MIN, then, otherwise);
      }
    }
    return node(Op.SELECT, then.bits, condition, then, otherwise);
  }

  /** {@code |a - b|} is the larger less the smaller, which needs no lane for a sign. */
  private Optional<Node> distance(Node greater, Node then, Node otherwise) {
    boolean signed = greater.op.isSigned();
    List<Node> sides = greater.operands;
    if (signed && (greater.left().is(0) || greater.right().is(0))) {
      Node difference = greater.left().is(0) ? otherwise : then;
      boolean isMagnitude =
          greater.operands.contains(difference)
              && negate(difference).equals(greater.left().is(0) ? then : otherwise)
              && difference.op == Op.SUBTRACT
              && difference.operands.stream().allMatch(side -> side.fits(side.bits - 1, true));
      if (!isMagnitude) {
        return Optional.empty();
      }
      sides = difference.operands;
    } else if (!then.equals(apply(Op.SUBTRACT, sides.get(0), sides.get(1)))
        || !otherwise.equals(apply(Op.SUBTRACT, sides.get(1), sides.get(0)))) {
      return Optional.empty();
    }
    return Optional.of(
        apply(
            Op.SUBTRACT,
            apply(Op.extremum(false, signed), sides.get(0), sides.get(1)),
            apply(Op.extremum(true, signed), sides.get(0), sides.get(1))));
  }

  /** In {@code q > x ? x : x - q}, the difference is the larger just where it has wrapped. */
  private boolean subtractsWhereItFits(Node greater, Node then, Node otherwise) {
    Node larger = greater.left();
    Node smaller = greater.right();
    if (then.equals(smaller)) {
      return otherwise.equals(apply(Op.SUBTRACT, smaller, larger));
    }
    return otherwise.equals(larger)
        && smaller.isConstant()
        && then.equals(apply(Op.SUBTRACT, larger, smaller.value() + 1));
  }
}
