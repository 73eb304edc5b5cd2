package org.loops.dsl.term;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import java.math.BigInteger;

/** The meaning of each {@link Op}, on constants. All other meanings rest on this one. */
final class Evaluation {
  private Evaluation() {}

  /** The result, which is yet to be cut to the term's width. */
  static BigInteger of(Term term) {
    int bits = term.bits();
    boolean signed = term.op().isSigned();
    Term last = term.operand(term.operands().size() - 1);
    BigInteger x = term.operand(0).value(signed);
    BigInteger y = last.value(signed);
    return switch (term.op()) {
      case CONSTANT, VARIABLE -> throw new IllegalArgumentException("no operation: " + term);
      case NOT -> x.not();
      case AND -> x.and(y);
      case OR -> x.or(y);
      case XOR -> x.xor(y);
      case ADD -> x.add(y);
      case SUBTRACT -> x.subtract(y);
      case MULTIPLY -> x.multiply(y);
      case DIVIDE, SIGNED_DIVIDE -> y.signum() == 0 ? ZERO : x.divide(y);
      case REMAINDER, SIGNED_REMAINDER -> y.signum() == 0 ? x : x.remainder(y);
      case SHIFT_LEFT -> x.shiftLeft(count(last, bits));
      case SHIFT_RIGHT, SIGNED_SHIFT_RIGHT -> x.shiftRight(count(last, bits));
      case ROTATE_LEFT -> rotatedLeft(x, y, bits);
      case ROTATE_RIGHT -> rotatedLeft(x, y.negate(), bits);
      case EQUAL -> x.equals(y) ? ONE : ZERO;
      case LESS, SIGNED_LESS -> x.compareTo(y) < 0 ? ONE : ZERO;
      case SELECT -> x.testBit(0) ? term.operand(1).value() : y;
      case EXTRACT -> x.shiftRight(term.low());
      case CONCAT -> joined(term);
      case ZERO_EXTEND, SIGN_EXTEND -> x;
      case COUNT_ONES -> BigInteger.valueOf(x.bitCount());
      case COUNT_LEADING_ZEROS -> BigInteger.valueOf(bits - x.bitLength());
      case COUNT_TRAILING_ZEROS -> BigInteger.valueOf(x.setBit(bits).getLowestSetBit());
      case GATHER_BITS, SCATTER_BITS -> moved(x, y, term.op() == Op.GATHER_BITS);
      case FUNCTION ->
          term.function().meaning().apply(term.operands().stream().map(Term::value).toList());
    };
  }

  /** A constant count of a shift. Any beyond the width does what the width does. */
  static int count(Term count, int bits) {
    return count.value().min(BigInteger.valueOf(bits)).intValue();
  }

  private static BigInteger rotatedLeft(BigInteger word, BigInteger count, int bits) {
    BigInteger wide = word.shiftLeft(count.mod(BigInteger.valueOf(bits)).intValue());
    return wide.or(wide.shiftRight(bits));
  }

  private static BigInteger moved(BigInteger word, BigInteger mask, boolean gather) {
    BigInteger result = ZERO;
    int packed = 0;
    for (int spread = 0; spread < mask.bitLength(); spread++) {
      if (mask.testBit(spread) && word.testBit(gather ? spread : packed)) {
        result = result.setBit(gather ? packed : spread);
      }
      packed += mask.testBit(spread) ? 1 : 0;
    }
    return result;
  }

  private static BigInteger joined(Term concat) {
    BigInteger value = ZERO;
    for (int index = concat.operands().size() - 1; index >= 0; index--) {
      value = value.shiftLeft(concat.operand(index).bits()).or(concat.operand(index).value());
    }
    return value;
  }
}
