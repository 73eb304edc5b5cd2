package org.loops.dsl.ir;

import java.math.BigInteger;

/**
 * Computes what is known at compile time. It throws {@link Arithmetic.Undefined} where a known
 * operation has no value.
 */
public final class Folding {
  private Folding() {}

  /** Folds a whole expression, from the leaves up. */
  public static Expr fold(Expr expr) {
    return new Rewriter() {
      @Override
      public Expr expr(Expr node) {
        if (node instanceof Expr.Conditional choice
            && expr(choice.condition()) instanceof Expr.Truth known) {
          return expr(chosen(choice, known.value()));
        }
        return step(node.map(this));
      }
    }.expr(expr);
  }

  /** Folds one node whose operands are folded already. */
  public static Expr step(Expr node) {
    if (node instanceof Expr.Unary unary) {
      return unary(unary);
    }
    if (node instanceof Expr.ShortCircuit lazy) {
      return logical(lazy, lazy.op(), lazy.left(), lazy.right());
    }
    if (node instanceof Expr.Binary binary) {
      return binary.operandType() instanceof Type.Bool
          ? logical(binary, binary.op(), binary.left(), binary.right())
          : numeric(binary);
    }
    if (node instanceof Expr.Convert convert && convert.operand() instanceof Expr.Constant known) {
      BigInteger value = Arithmetic.read(known.value(), known.type(), convert.signed());
      return new Expr.Constant(value, convert.type());
    }
    if (node instanceof Expr.Conditional choice && choice.condition() instanceof Expr.Truth known) {
      return chosen(choice, known.value());
    }
    if (node instanceof Expr.Pack pack) {
      return pack(pack);
    }
    return node;
  }

  /** The side of a choice that a known condition takes, at the type of the choice. */
  public static Expr chosen(Expr.Conditional choice, boolean condition) {
    return narrowed(condition ? choice.then() : choice.otherwise(), choice.type());
  }

  /** Makes an implicit truncation explicit, for a value that takes the place of a narrower one. */
  public static Expr narrowed(Expr value, Type type) {
    boolean wider =
        value.type() instanceof Type.Word from
            && type instanceof Type.Word to
            && from.bits() > to.bits();
    return wider ? step(new Expr.Convert(value, type, false)) : value;
  }

  private static Expr unary(Expr.Unary node) {
    if (node.operand() instanceof Expr.Truth known) {
      return new Expr.Truth(!known.value());
    }
    if (node.operand() instanceof Expr.Constant known) {
      BigInteger value = known.value();
      return new Expr.Constant(
          node.op() == Expr.UnaryOp.NOT ? value.not() : value.negate(), node.type());
    }
    if (node.type() instanceof Type.Bool && node.operand() instanceof Expr.Unary inner) {
      return inner.operand();
    }
    return node;
  }

  private static Expr logical(Expr node, BinaryOp op, Expr left, Expr right) {
    if (left instanceof Expr.Truth known) {
      return logical(op, known, right);
    }
    return right instanceof Expr.Truth known ? logical(op, known, left) : node;
  }

  private static Expr logical(BinaryOp op, Expr.Truth known, Expr other) {
    return switch (op) {
      case AND -> known.value() ? other : known;
      case OR -> known.value() ? known : other;
      default -> known.value() == (op == BinaryOp.EQUAL) ? other : step(Expr.not(other));
    };
  }

  private static Expr numeric(Expr.Binary node) {
    if (node.left() instanceof Expr.Constant left && node.right() instanceof Expr.Constant right) {
      return node.op().isComparison()
          ? new Expr.Truth(Arithmetic.compare(node, left.value(), right.value()))
          : new Expr.Constant(Arithmetic.apply(node, left.value(), right.value()), node.type());
    }
    return node;
  }

  private static Expr pack(Expr.Pack node) {
    BigInteger value = BigInteger.ZERO;
    for (Expr lane : node.operands()) {
      if (!(lane instanceof Expr.Constant known)) {
        return node;
      }
      value =
          value.shiftLeft(node.laneBits()).or(Arithmetic.unsigned(known.value(), node.laneBits()));
    }
    return new Expr.Constant(value, node.type());
  }
}
