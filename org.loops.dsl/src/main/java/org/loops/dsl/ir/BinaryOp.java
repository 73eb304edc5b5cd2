package org.loops.dsl.ir;

/** The binary operators. On bools, AND, OR and EQUAL are {@code &&}, {@code ||} and {@code ==}. */
public enum BinaryOp {
  ADD("+"),
  SUBTRACT("-"),
  MULTIPLY("*"),
  DIVIDE("/"),
  REMAINDER("%"),
  AND("&"),
  OR("|"),
  XOR("^"),
  SHIFT_LEFT("<<"),
  SHIFT_RIGHT(">>"),
  ROTATE_LEFT("<<r"),
  ROTATE_RIGHT(">>r"),
  EQUAL("=="),
  NOT_EQUAL("!="),
  LESS("<"),
  LESS_OR_EQUAL("<="),
  GREATER(">"),
  GREATER_OR_EQUAL(">=");

  private final String symbol;

  BinaryOp(String symbol) {
    this.symbol = symbol;
  }

  public String symbol() {
    return symbol;
  }

  public boolean isComparison() {
    return compareTo(EQUAL) >= 0;
  }

  /** Whether the right operand is a count: a shift or a rotation. */
  public boolean isShift() {
    return compareTo(SHIFT_LEFT) >= 0 && compareTo(ROTATE_RIGHT) <= 0;
  }

  public boolean isBitwise() {
    return this == AND || this == OR || this == XOR;
  }

  public boolean isCommutative() {
    return switch (this) {
      case ADD, MULTIPLY, AND, OR, XOR, EQUAL, NOT_EQUAL -> true;
      default -> false;
    };
  }

  /** The comparison that gives the same answer with its operands exchanged. */
  public BinaryOp mirrored() {
    return switch (this) {
      case LESS -> GREATER;
      case LESS_OR_EQUAL -> GREATER_OR_EQUAL;
      case GREATER -> LESS;
      case GREATER_OR_EQUAL -> LESS_OR_EQUAL;
      default -> this;
    };
  }

  /** The comparison that gives the other answer. */
  public BinaryOp opposite() {
    return switch (this) {
      case EQUAL -> NOT_EQUAL;
      case NOT_EQUAL -> EQUAL;
      case LESS -> GREATER_OR_EQUAL;
      case LESS_OR_EQUAL -> GREATER;
      case GREATER -> LESS_OR_EQUAL;
      case GREATER_OR_EQUAL -> LESS;
      default -> throw new IllegalArgumentException(this + " is no comparison");
    };
  }
}
