package org.loops.dsl.ir;

import static org.loops.dsl.term.TwosComplement.signed;
import static org.loops.dsl.term.TwosComplement.unsigned;

import java.math.BigInteger;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.term.Term;

/**
 * The operators on known values: exact on an {@code int}, and by {@link OperatorTerms} on a word.
 * Of a number that stands for a word, only the low bits count.
 */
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

  /** The number that a value stands for when it is read at a type. */
  public static BigInteger read(BigInteger value, Type type, boolean signed) {
    if (type instanceof Type.Word word) {
      return signed ? signed(value, word.bits()) : unsigned(value, word.bits());
    }
    return value;
  }

  /** A known value as a term. An {@code int} gets the bits that it needs. */
  public static Term term(BigInteger value, Type type) {
    return Term.constant(
        value,
        type instanceof Type.Word word
            ? word.bits()
            : type instanceof Type.Bool ? 1 : value.bitLength() + 1);
  }

  public static boolean compare(Expr.Binary node, BigInteger left, BigInteger right) {
    return onTerms(node, left, right).is(1);
  }

  /**
   * The result of an operator that is no comparison. That of a {@code ui} or an {@code si} is not
   * cut to its type, so that a caller can see an overflow.
   */
  public static BigInteger apply(Expr.Binary node, BigInteger left, BigInteger right) {
    if (!(node.operandType() instanceof Type.Word word)) {
      return onIntegers(node.op(), left, right, node.signed());
    }
    boolean signed = node.signed() || word.isSigned();
    BigInteger second =
        node.op().isShift() ? unsigned(right, Byte.SIZE) : read(right, word, signed);
    if (node.op() == BinaryOp.DIVIDE || node.op() == BinaryOp.REMAINDER) {
      requireDivisor(second);
    }
    boolean mayOverflow =
        switch (node.op()) {
          case ADD, SUBTRACT, MULTIPLY, SHIFT_LEFT -> word.flavour() != Type.Flavour.PLAIN;
          default -> false;
        };
    return mayOverflow
        ? onIntegers(node.op(), read(left, word, signed), second, signed)
        : onTerms(node, left, right).value(signed);
  }

  private static Term onTerms(Expr.Binary node, BigInteger left, BigInteger right) {
    int bits =
        node.operandType() instanceof Type.Word word
            ? word.bits()
            : Math.max(left.bitLength(), right.bitLength()) + 1;
    return OperatorTerms.binary(node, Term.constant(left, bits), Term.constant(right, bits));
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
    requireDivisor(right);
    BigInteger[] division = left.divideAndRemainder(right);
    boolean roundedUp = !signed && division[1].signum() * right.signum() < 0;
    return roundedUp ? division[0].subtract(BigInteger.ONE) : division[0];
  }

  private static void requireDivisor(BigInteger divisor) {
    if (divisor.signum() == 0) {
      throw new Undefined(Code.DIVISION_BY_ZERO, "division by zero");
    }
  }

  /** Any count beyond the limit on integers gives the same verdict as one just past it. */
  private static BigInteger shift(BigInteger value, BigInteger count) {
    BigInteger far = BigInteger.valueOf(INTEGER_BITS + 1L);
    return value.shiftLeft(count.min(far).max(far.negate()).intValue());
  }
}
