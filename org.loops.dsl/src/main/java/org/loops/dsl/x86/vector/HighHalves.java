package org.loops.dsl.x86.vector;

import com.google.common.collect.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.loops.dsl.lowering.vector.graph.Graph;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.graph.Node.Op;

/**
 * Computes the high half of a word in lanes of half its size: {@code (32s)a * (32s)b >> 16} is one
 * 16-bit high product. In a Montgomery reduction the low halves cancel, so no carry is needed.
 */
public final class HighHalves {
  private record Word(Node node, int bits) {}

  private final Graph graph;

  private final Narrowing narrowing;
  private final Map<Word, Node> done = new HashMap<>();

  public HighHalves(Graph graph, Narrowing narrowing) {
    this.graph = graph;

    this.narrowing = narrowing;
  }

  /** The high half of the node's low {@code bits}. */
  public Node high(Node node, int bits) {
    Word word = new Word(node, bits);
    if (!done.containsKey(word)) {
      done.put(word, split(node, bits));
    }
    return done.get(word);
  }

  private Node fromWhole(Node node, int bits) {
    Node shifted = graph.apply(Op.SHIFT_RIGHT, narrowing.low(node, bits), bits / 2);
    return graph.resize(shifted, bits / 2, false);
  }

  private Node split(Node node, int bits) {
    int half = bits / 2;
    if (node.fits(half, false)) {
      return graph.constant(0, half);
    }
    if (node.fits(half, true)) {
      return graph.apply(Op.SIGNED_SHIFT_RIGHT, narrowing.low(node, half), half - 1L);
    }
    return switch (node.op) {
      case TRUNCATE, ZERO_EXTEND, SIGN_EXTEND ->
          node.left().bits >= bits ? high(node.left(), bits) : fromWhole(node, bits);
      case AND, OR, XOR -> graph.apply(node.op, high(node.left(), bits), high(node.right(), bits));
      case ADD, SUBTRACT -> sum(node, bits);
      case MULTIPLY -> product(node.left(), node.right(), bits);
      case SHIFT_LEFT ->
          node.right().isConstant() ? shiftedLeft(node, bits) : fromWhole(node, bits);
      case SHIFT_RIGHT, SIGNED_SHIFT_RIGHT ->
          node.right().isConstant() && node.bits == bits
              ? graph.apply(node.op, high(node.left(), bits), node.count())
              : fromWhole(node, bits);
      case SELECT -> {
        Node mask = narrowing.mask(node.left(), half);
        yield narrowing.select(mask, high(node.right(), bits), high(node.operands.get(2), bits));
      }
      default -> fromWhole(node, bits);
    };
  }

  private Node shiftedLeft(Node node, int bits) {
    int half = bits / 2;
    Node low = narrowing.low(node.left(), half);
    if (node.count() >= half) {
      return graph.apply(Op.SHIFT_LEFT, low, (long) node.count() - half);
    }
    return graph.apply(
        Op.OR,
        graph.apply(Op.SHIFT_LEFT, high(node.left(), bits), node.count()),
        graph.apply(Op.SHIFT_RIGHT, low, (long) half - node.count()));
  }

  private Node product(Node left, Node right, int bits) {
    int half = bits / 2;
    Node one = narrowing.low(left, half);
    Node other = narrowing.low(right, half);
    if (left.fits(half, true) && right.fits(half, true)) {
      return graph.apply(Op.SIGNED_HIGH_PRODUCT, one, other);
    }
    Node crossed =
        graph.apply(
            Op.ADD,
            graph.apply(Op.MULTIPLY, high(left, bits), other),
            graph.apply(Op.MULTIPLY, high(right, bits), one));
    return graph.apply(Op.ADD, graph.apply(Op.HIGH_PRODUCT, one, other), crossed);
  }

  private Node sum(Node node, int bits) {
    int half = bits / 2;
    Node left = narrowing.low(node.left(), half);
    Node right = narrowing.low(node.right(), half);
    Node low = narrowing.low(node, half);
    boolean cancels = narrowing.affine.isZero(low);
    if (cancels && node.op == Op.ADD) {
      for (List<Node> sides : List.of(node.operands, Lists.reverse(node.operands))) {
        if (sides.get(1).hasConstant(Op.MULTIPLY)) {
          Node opposite =
              graph.apply(Op.MULTIPLY, sides.get(1).left(), -sides.get(1).right().value());
          return graph.apply(Op.SUBTRACT, high(sides.get(0), bits), high(opposite, bits));
        }
      }
    }
    Node highs = graph.apply(node.op, high(node.left(), bits), high(node.right(), bits));
    if (node.op == Op.SUBTRACT) {
      return cancels || right.is(0)
          ? highs
          : graph.apply(
              Op.ADD, highs, narrowing.greater(/* left= */ right, /* right= */ left, false));
    }
    boolean mayCarry = !left.range(false).plus(right.range(false)).fits(half, false);
    // A mask is -1 where it holds.
    return mayCarry ? graph.apply(Op.SUBTRACT, highs, narrowing.greater(right, low, false)) : highs;
  }
}
