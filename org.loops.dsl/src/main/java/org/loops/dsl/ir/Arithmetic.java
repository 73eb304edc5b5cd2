package org.loops.dsl.ir;

import java.math.BigInteger;
import org.loops.dsl.diagnostics.Code;

/** The meaning of the operators on known values. Words come and go as unsigned numbers. */
public final class Arithmetic {
  /** The most bits that a compile-time integer may have. */
  public static final int INTEGER_BITS = 1 << 16;

  private Arithmetic() {}

  /** An operation that has no value, which the caller reports at its own position. */
  public static final class Undefined extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Code code;

    private Undefined(Code code, String message) {
      super(message, null, false, false);
      this.code = code;
    }

    public Code code() {
      return code;
    }
  }

  public static BigInteger unsigned(BigInteger value, int bits) {
    return value.signum() >= 0 && value.bitLength() <= bits
        ? value
        : value.and(BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE));
  }

  public static BigInteger signed(BigInteger value, int bits) {
    BigInteger low = unsigned(value, bits);
    return low.testBit(bits - 1) ? low.subtract(BigInteger.ONE.shiftLeft(bits)) : low;
  }

  /** The number that a value stands for when it is read at a type. */
  public static BigInteger read(BigInteger value, Type type, boolean signed) {
    if (type instanceof Type.Word word) {
      return signed ? signed(value, word.bits()) : unsigned(value, word.bits());
    }
    return value;
  }

  public static boolean compare(Expr.Binary node, BigInteger left, BigInteger right) {
    Type type = node.operandType();
    int order = read(left, type, node.signed()).compareTo(read(right, type, node.signed()));
    return switch (node.op()) {
      case EQUAL -> order == 0;
      case NOT_EQUAL -> order != 0;
      case LESS -> order < 0;
      case LESS_OR_EQUAL -> order <= 0;
      case GREATER -> order > 0;
      case GREATER_OR_EQUAL -> order >= 0;
      default -> throw new IllegalArgumentException(node.op() + " is no comparison");
    };
  }

  /** The result before it is cut to the node's type, so that a caller can see an overflow. */
  public static BigInteger apply(Expr.Binary node, BigInteger left, BigInteger right) {
    if (!(node.operandType() instanceof Type.Word word)) {
      return onIntegers(node.op(), left, right, node.signed());
    }
    if (node.lanes() == 1) {
      BigInteger second = node.op().isShift() ? unsigned(right, 8) : right;
      return onWords(node, word, left, second);
    }
    Type.Word lane = Type.Word.of(word.bits() / node.lanes());
    BigInteger result = BigInteger.ZERO;
    for (int at = 0; at < word.bits(); at += lane.bits()) {
      BigInteger second =
          node.op().isShift()
              ? unsigned(right, 128).min(BigInteger.valueOf(lane.bits()))
              : right.shiftRight(at);
      BigInteger value = onWords(node, lane, left.shiftRight(at), second);
      result = result.or(unsigned(value, lane.bits()).shiftLeft(at));
    }
    return result;
  }

  private static BigInteger onWords(
      Expr.Binary node, Type.Word type, BigInteger left, BigInteger right) {
    boolean signed = node.signed() || type.isSigned();
    if (node.op() == BinaryOp.ROTATE_LEFT || node.op() == BinaryOp.ROTATE_RIGHT) {
      int count = node.op() == BinaryOp.ROTATE_LEFT ? right.intValue() : -right.intValue();
      BigInteger wide = unsigned(left, type.bits()).shiftLeft(Math.floorMod(count, type.bits()));
      return unsigned(wide.or(wide.shiftRight(type.bits())), type.bits());
    }
    BigInteger second = node.op().isShift() ? right : read(right, type, signed);
    return onIntegers(node.op(), read(left, type, signed), second, signed);
  }

  private static BigInteger onIntegers(
      BinaryOp op, BigInteger left, BigInteger right, boolean signed) {
    BigInteger result =
        switch (op) {
          case ADD -> left.add(right);
          case SUBTRACT -> left.subtract(right);
          case MULTIPLY -> left.multiply(right);
          case DIVIDE -> quotient(left, right, signed);
          case REMAINDER -> left.subtract(quotient(left, right, signed).multiply(right));
          case AND -> left.and(right);
          case OR -> left.or(right);
          case XOR -> left.xor(right);
          case SHIFT_LEFT -> shift(left, right);
          case SHIFT_RIGHT -> shift(left, right.negate());
          default -> throw new IllegalArgumentException(op + " gives no integer");
        };
    if (result.bitLength() > INTEGER_BITS) {
      throw new Undefined(
          Code.LIMIT_EXCEEDED,
          "this compile-time integer is past the limit of " + INTEGER_BITS + " bits");
    }
    return result;
  }

  /** Signed division rounds towards zero, and unsigned division downwards. */
  private static BigInteger quotient(BigInteger left, BigInteger right, boolean signed) {
    if (right.signum() == 0) {
      throw new Undefined(Code.DIVISION_BY_ZERO, "division by zero");
    }
    BigInteger[] division = left.divideAndRemainder(right);
    boolean roundedUp = !signed && division[1].signum() * right.signum() < 0;
    return roundedUp ? division[0].subtract(BigInteger.ONE) : division[0];
  }

  /** Any count beyond the limit on integers gives the same verdict as one just past it. */
  private static BigInteger shift(BigInteger value, BigInteger count) {
    BigInteger far = BigInteger.valueOf(INTEGER_BITS + 1L);
    return value.shiftLeft(count.min(far).max(far.negate()).intValue());
  }
}
