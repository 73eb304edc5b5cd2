package org.loops.dsl.lowering.vector.graph;

import java.math.BigInteger;
import java.util.List;
import java.util.function.BinaryOperator;
import org.loops.dsl.lowering.vector.graph.Node.Op;

/** The interval of a node's value, from those of its operands. */
final class NodeRanges {
  private NodeRanges() {}

  static WrappedInterval of(Op op, int bits, List<Node> operands, Node.Detail detail) {
    WrappedInterval any = WrappedInterval.whole(bits, false);
    if (detail instanceof Node.Known known) {
      return WrappedInterval.of(known.value(), known.value());
    }
    if (detail instanceof Node.Input input) {
      return input.range();
    }
    if (detail instanceof Node.Loaded load) {
      return WrappedInterval.whole(8 * load.significant(), false);
    }
    Node left = operands.get(0);
    Node right = operands.get(operands.size() - 1);
    return switch (op) {
      case ADD -> left.range().plus(right.range());
      case SUBTRACT -> difference(left, right);
      case MULTIPLY ->
          either(signed -> left.range(signed).times(right.range(signed)))
              .orIfSmaller(left.range().times(right.range()));
      case HIGH_PRODUCT, SIGNED_HIGH_PRODUCT ->
          left.range(op.isSigned()).times(right.range(op.isSigned())).shiftedRight(bits);
      case AND, OR, XOR -> bitwise(op, left, right);
      case SHIFT_LEFT ->
          right.isConstant()
              ? left.range().times(BigInteger.ONE.shiftLeft((int) right.value()))
              : any;
      case SHIFT_RIGHT, SIGNED_SHIFT_RIGHT ->
          right.isConstant()
              ? left.range(op.isSigned()).shiftedRight((int) right.value())
              : left.range(op.isSigned()).union(WrappedInterval.of(0, 0));
      case MIN, MAX, SIGNED_MIN, SIGNED_MAX -> {
        WrappedInterval one = left.range(op.isSigned());
        WrappedInterval other = right.range(op.isSigned());
        BinaryOperator<BigInteger> pick = op.isMinimum() ? BigInteger::min : BigInteger::max;
        yield new WrappedInterval(
            pick.apply(one.min(), other.min()), pick.apply(one.max(), other.max()));
      }
      case EQUAL, GREATER, SIGNED_GREATER -> WrappedInterval.of(-1, 0);
      case SELECT -> either(signed -> operands.get(1).range(signed).union(right.range(signed)));
      case ZERO_EXTEND, SIGN_EXTEND -> left.range(op.isSigned());
      case TRUNCATE -> left.range();
      default -> any;
    };
  }

  private static WrappedInterval difference(Node left, Node right) {
    boolean signed = left.op.isSigned();
    if (left.op == Op.extremum(false, signed)
        && right.op == Op.extremum(true, signed)
        && left.operands.equals(right.operands)) {
      return new WrappedInterval(
          BigInteger.ZERO, left.range(signed).max().subtract(right.range(signed).min()));
    }
    return left.range().plus(right.range().negated());
  }

  private static WrappedInterval either(
      java.util.function.Function<Boolean, WrappedInterval> bySign) {
    return bySign.apply(false).orIfSmaller(bySign.apply(true));
  }

  private static WrappedInterval bitwise(Op op, Node left, Node right) {
    BigInteger one = left.range(false).max();
    BigInteger other = right.range(false).max();
    WrappedInterval unsigned =
        op == Op.AND
            ? new WrappedInterval(BigInteger.ZERO, one.min(other))
            : WrappedInterval.whole(one.max(other).bitLength(), false);
    WrappedInterval both = left.range(true).union(right.range(true));
    int magnitude = Math.max(both.min().bitLength(), both.max().bitLength());
    return unsigned.orIfSmaller(WrappedInterval.whole(magnitude + 1, true));
  }
}
