package org.loops.dsl.term;

/**
 * What a term computes. Every operation is total, and wraps around at the term's width. Operands
 * have that width unless said otherwise, and a condition is a term of one bit.
 */
public enum Op {
  CONSTANT,
  VARIABLE,
  NOT,
  AND,
  OR,
  XOR,
  ADD,
  SUBTRACT,
  MULTIPLY,
  /** A quotient is rounded towards zero. By 0 it is 0, and the remainder is the dividend. */
  DIVIDE,
  REMAINDER,
  SIGNED_DIVIDE,
  SIGNED_REMAINDER,
  /** A count is unsigned, and of any width. A shift by the width or more leaves no bit in place. */
  SHIFT_LEFT,
  SHIFT_RIGHT,
  SIGNED_SHIFT_RIGHT,
  ROTATE_LEFT,
  ROTATE_RIGHT,
  /** A condition on two operands of one width. */
  EQUAL,
  LESS,
  SIGNED_LESS,
  /** The second operand if the first, a condition, holds. Otherwise the third. */
  SELECT,
  /** The operand's bits from {@link Term#low} on. */
  EXTRACT,
  /** Its operands side by side, the lowest first. */
  CONCAT,
  ZERO_EXTEND,
  SIGN_EXTEND,
  COUNT_ONES,
  COUNT_LEADING_ZEROS,
  COUNT_TRAILING_ZEROS,
  /** The first operand's bits at the ones of the second, packed at the bottom. */
  GATHER_BITS,
  /** The first operand's low bits, spread out to the ones of the second. */
  SCATTER_BITS,
  /** The result of {@link Term#function} on operands of any widths. */
  FUNCTION;

  /** Whether it reads its operands as signed. */
  public boolean isSigned() {
    return switch (this) {
      case SIGNED_DIVIDE, SIGNED_REMAINDER, SIGNED_SHIFT_RIGHT, SIGNED_LESS, SIGN_EXTEND -> true;
      default -> false;
    };
  }

  public boolean isCommutative() {
    return this == ADD || this == MULTIPLY || this == EQUAL || isBitwise();
  }

  public boolean isBitwise() {
    return this == AND || this == OR || this == XOR;
  }

  /** Whether the second operand is a count: a shift or a rotation. */
  public boolean isShift() {
    return compareTo(SHIFT_LEFT) >= 0 && compareTo(ROTATE_RIGHT) <= 0;
  }

  public boolean isComparison() {
    return this == EQUAL || this == LESS || this == SIGNED_LESS;
  }
}
