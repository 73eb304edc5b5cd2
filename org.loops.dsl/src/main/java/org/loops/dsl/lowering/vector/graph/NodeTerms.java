package org.loops.dsl.lowering.vector.graph;

import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.TermPool;

/** The meaning of each kind of node as a term, from which its constant value and range follow. */
public final class NodeTerms {
  private final TermPool pool = new TermPool();
  private final Map<Map.Entry<AccessStream, Integer>, Term> bytes = new HashMap<>();

  /** Inputs, the bytes of memory, private state and the results of look-ups are variables. */
  Term of(Node.Op op, int bits, List<Node> operands, Node.Detail detail) {
    if (detail instanceof Node.Known known) {
      return Term.constant(known.value(), bits);
    }
    if (detail instanceof Node.Input input) {
      return pool.variable(input.place().variable().name(), bits, input.range());
    }
    if (detail instanceof Node.Loaded load) {
      return Term.ofLanes(bits / 8, at -> byteAt(load.stream(), load.offsets().get(at)));
    }
    if (detail instanceof Node.Table || op == Node.Op.PRIVATE) {
      return pool.variable("entry", bits);
    }
    if (detail instanceof Node.ByteOrder order) {
      return Term.ofLanes(bits / 8, at -> operands.get(0).term.lane(8, order.sources().get(at)));
    }
    Term term = operation(op, bits, operands.stream().map(each -> each.term).toList());
    return op == Node.Op.SUBTRACT ? bounded(term, operands.get(0), operands.get(1)) : term;
  }

  private Term byteAt(AccessStream stream, int offset) {
    return offset == Node.Loaded.ZERO
        ? Term.constant(0, 8)
        : bytes.computeIfAbsent(Map.entry(stream, offset), key -> pool.variable("byte", 8));
  }

  /** Spells out that {@code max(a, b) - min(a, b)} cannot wrap, which ranges alone do not show. */
  private static Term bounded(Term difference, Node left, Node right) {
    boolean signed = left.op.isSigned();
    if (left.op != Node.Op.extremum(false, signed)
        || right.op != Node.Op.extremum(true, signed)
        || !left.operands.equals(right.operands)) {
      return difference;
    }
    BigInteger most = left.range(signed).max().subtract(right.range(signed).min());
    return difference.min(Term.constant(most, left.bits), false);
  }

  /** An operation that has no detail, with a result of that width. */
  public static Term operation(Node.Op op, int bits, List<Term> operands) {
    Term x = operands.get(0);
    Term y = operands.get(operands.size() - 1);
    boolean signed = op.isSigned();
    return switch (op) {
      case ADD, SUBTRACT, MULTIPLY, AND, OR, XOR, SHIFT_LEFT, SHIFT_RIGHT, SIGNED_SHIFT_RIGHT ->
          x.apply(Op.valueOf(op.name()), y);
      case HIGH_PRODUCT, SIGNED_HIGH_PRODUCT -> x.wideMultiply(y, signed).lane(bits, 1);
      case AVERAGE ->
          x.resize(bits + 1, false).add(y.resize(bits + 1, false)).add(1).extract(1, bits);
      case MIN, SIGNED_MIN -> x.min(y, signed);
      case MAX, SIGNED_MAX -> x.max(y, signed);
      case EQUAL -> x.equalTo(y).resize(bits, true);
      case GREATER, SIGNED_GREATER -> y.lessThan(x, signed).resize(bits, true);
      case SELECT -> x.bit(0).select(operands.get(1), y);
      case ZERO_EXTEND, SIGN_EXTEND, TRUNCATE -> x.resize(bits, signed);
      case CONSTANT, INPUT, LOAD, PRIVATE, LOOKUP, TABLE_BYTES, PERMUTE ->
          throw new IllegalArgumentException(op + " needs its detail");
    };
  }
}
