package org.loops.dsl.ir;

import com.google.common.collect.Lists;
import java.util.List;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;

/**
 * The meaning of the operators and primitives on words and bools. An operand may be wider than it
 * is used. An {@code int} comes in two's complement, and an operator on such gives the low bits of
 * its result, so the caller chooses a width that is enough. That a divisor is not 0, and that a
 * {@code ui} or an {@code si} does not overflow, is for the caller to check.
 */
public final class OperatorTerms {
  private OperatorTerms() {}

  public static Term unary(Expr.Unary node, Term operand) {
    Term word = at(node.type(), operand);
    return node.op() == Expr.UnaryOp.NOT ? word.not() : word.negate();
  }

  public static Term binary(Expr.Binary node, Term left, Term right) {
    Type type = node.operandType();
    BinaryOp op = node.op();
    boolean signed =
        node.signed()
            || type instanceof Type.Int
            || (type instanceof Type.Word word && word.isSigned());
    Term x = at(type, left);
    if (node.lanes() == 1) {
      Type second = op.isShift() && type instanceof Type.Word ? Type.Word.U8 : type;
      return scalar(op, x, at(second, right), signed);
    }
    int width = x.bits() / node.lanes();
    Term y = at(op.isShift() ? Type.Word.U128 : type, right);
    // A count of the lane's width or more rotates nothing.
    Term count = op == BinaryOp.ROTATE_LEFT || op == BinaryOp.ROTATE_RIGHT ? capped(y, width) : y;
    return Term.ofLanes(
        node.lanes(),
        i -> scalar(op, x.lane(width, i), op.isShift() ? count : y.lane(width, i), signed));
  }

  private static Term capped(Term count, int most) {
    return count.min(Term.constant(most, count.bits()), false);
  }

  private static Term scalar(BinaryOp op, Term x, Term y, boolean signed) {
    return switch (op) {
      case ADD -> x.add(y);
      case SUBTRACT -> x.subtract(y);
      case MULTIPLY -> x.multiply(y);
      case DIVIDE -> x.divide(y, signed);
      case REMAINDER -> x.remainder(y, signed);
      case AND -> x.and(y);
      case OR -> x.or(y);
      case XOR -> x.xor(y);
      case SHIFT_LEFT -> x.shiftLeft(y);
      case SHIFT_RIGHT -> x.shiftRight(y, signed);
      case ROTATE_LEFT -> x.apply(Op.ROTATE_LEFT, y);
      case ROTATE_RIGHT -> x.apply(Op.ROTATE_RIGHT, y);
      case EQUAL -> x.equalTo(y);
      case NOT_EQUAL -> x.equalTo(y).not();
      case LESS -> x.lessThan(y, signed);
      case LESS_OR_EQUAL -> y.lessThan(x, signed).not();
      case GREATER -> y.lessThan(x, signed);
      case GREATER_OR_EQUAL -> x.lessThan(y, signed).not();
    };
  }

  /** The result has {@code bits} bits, which is the caller's choice only for an {@code int}. */
  public static Term convert(Expr.Convert node, Term operand, int bits) {
    Type from = node.operand().type();
    return at(from, operand).resize(bits, node.signed() || from instanceof Type.Int);
  }

  public static Term choice(Expr.Conditional node, Term condition, Term then, Term otherwise) {
    return condition.select(at(node.type(), then), at(node.type(), otherwise));
  }

  public static Term pack(Expr.Pack node, List<Term> lanes) {
    return Term.concat(
        Lists.reverse(lanes).stream().map(lane -> lane.resize(node.laneBits(), true)).toList());
  }

  /** One term for each target of a primitive whose inputs are all words and bools. */
  public static List<Term> primitive(Operator.Primitive primitive, List<Term> inputs) {
    int bits = primitive.bits();
    return switch (primitive.kind()) {
      case ADD_WITH_CARRY -> withCarry(Op.ADD, inputs, bits);
      case SUBTRACT_WITH_BORROW -> withCarry(Op.SUBTRACT, inputs, bits);
      case WIDE_MULTIPLY -> {
        Term x = inputs.get(0).extract(0, bits);
        Term y = inputs.get(1).extract(0, bits);
        yield List.of(x.wideMultiply(y, false).lane(bits, 1), x.multiply(y));
      }
      case SET0 -> {
        Term zero = Term.constant(0, bits);
        yield bits > Long.SIZE
            ? List.of(zero)
            : List.of(Term.FALSE, Term.FALSE, Term.FALSE, Term.TRUE, Term.TRUE, zero);
      }
      case SWAP -> List.of(inputs.get(1), inputs.get(0));
      case INIT_MSF -> List.of(Term.constant(0, bits));
      case UPDATE_MSF ->
          List.of(inputs.get(0).select(inputs.get(1), Term.constant(-1, inputs.get(1).bits())));
      case MOV_MSF -> List.of(inputs.get(0));
      case PROTECT -> List.of(inputs.get(0).extract(0, bits).or(inputs.get(1).resize(bits, true)));
      case SPILL, DECLASSIFY -> List.of();
      case COPY, UNSPILL, RANDOMBYTES, PROTECT_PTR ->
          throw new IllegalArgumentException(primitive.kind() + " computes no word");
    };
  }

  private static List<Term> withCarry(Op op, List<Term> inputs, int bits) {
    return inputs
        .get(0)
        .extract(0, bits)
        .withCarry(op, inputs.get(1).extract(0, bits), inputs.get(2));
  }

  private static Term at(Type type, Term operand) {
    return type instanceof Type.Word word ? operand.resize(word.bits(), false) : operand;
  }
}
