package org.loops.dsl.lowering.vector.graph;

import java.math.BigInteger;
import java.util.Optional;
import org.loops.dsl.lowering.vector.graph.Node.Op;

/** Division by a constant, as a product with its reciprocal. Vector units cannot divide. */
public final class Quotients {
  private Quotients() {}

  /** Rounds towards zero. Gives nothing for a 64-bit dividend, unless a shift will do. */
  public static Optional<Node> of(Graph graph, Node dividend, Node divisor, boolean signed) {
    if (!signed) {
      return unsigned(graph, dividend, divisor.range(false).min());
    }
    BigInteger number = divisor.range(true).min();
    Node sign = graph.apply(Op.SIGNED_SHIFT_RIGHT, dividend, dividend.bits - 1L);
    Node flip = number.signum() < 0 ? graph.not(sign) : sign;
    return unsigned(graph, negatedIf(graph, dividend, sign), number.abs())
        .map(quotient -> negatedIf(graph, quotient, flip));
  }

  private static Node negatedIf(Graph graph, Node word, Node mask) {
    return graph.apply(Op.SUBTRACT, graph.apply(Op.XOR, word, mask), mask);
  }

  private static Optional<Node> unsigned(Graph graph, Node dividend, BigInteger divisor) {
    if (divisor.bitCount() == 1) {
      return Optional.of(graph.apply(Op.SHIFT_RIGHT, dividend, divisor.getLowestSetBit()));
    }
    BigInteger most = dividend.range(false).max();
    int bits = dividend.lane(Short.SIZE, false);
    if (divisor.signum() == 0 || bits == Long.SIZE) {
      return Optional.empty();
    }
    if (most.compareTo(divisor) < 0) {
      return Optional.of(graph.constant(0, dividend.bits));
    }
    // The reciprocal is rounded up. It serves once the error of its product stays below 1.
    int shift = 0;
    BigInteger[] reciprocal;
    BigInteger scale;
    do {
      scale = BigInteger.ONE.shiftLeft(bits + shift++);
      reciprocal = scale.divideAndRemainder(divisor);
    } while (divisor.subtract(reciprocal[1]).multiply(most).compareTo(scale) >= 0);
    shift--;
    BigInteger factor = reciprocal[0].add(BigInteger.ONE);
    Node word = graph.resize(dividend, bits, false);
    Node wide = graph.resize(word, 2 * bits, false);
    Node product = graph.apply(Op.MULTIPLY, wide, factor.clearBit(bits).longValue());
    Node high = graph.resize(graph.apply(Op.SHIFT_RIGHT, product, bits), bits, false);
    if (factor.testBit(bits)) {
      // The factor has one bit too many, so the dividend is added, by halves that cannot overflow.
      Node half = graph.apply(Op.SHIFT_RIGHT, graph.apply(Op.SUBTRACT, word, high), 1);
      high = graph.apply(Op.ADD, half, high);
      shift--;
    }
    return Optional.of(
        graph.resize(graph.apply(Op.SHIFT_RIGHT, high, shift), dividend.bits, false));
  }
}
