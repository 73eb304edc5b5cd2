package org.loops.dsl.ir;

import java.math.BigInteger;
import org.loops.dsl.arch.Target;
import org.loops.dsl.term.TwosComplement;

/** Builds expressions, as simple as what is known allows, and says what is known of them. */
public final class Values {
  public static final Expr ZERO = Expr.integer(0);
  public static final Expr ONE = Expr.integer(1);

  private Values() {}

  /** Whether inlining and unrolling are sure to make this a constant. */
  public static boolean isStatic(Expr expr) {
    return !expr.contains(
        part ->
            part instanceof Place
                && !(part.hasStorage(Storage.INLINE) && part.type() instanceof Type.Int));
  }

  /** Whether this is a variable in a general or a vector register. */
  public static boolean isRegister(Expr expr) {
    return expr instanceof Place.Var whole
        && whole.hasStorage(Storage.REG)
        && !whole.variable().isMmx();
  }

  /** Whether an index is a constant or a register of the pointer's width, or their sum. */
  public static boolean isAddressable(Expr index, Type.Word pointer) {
    if (index instanceof Expr.Convert convert && !isStatic(index)) {
      return convert.operand().type() instanceof Type.Word word
          && word.bits() == pointer.bits()
          && isAddressable(convert.operand(), pointer);
    }
    if (index instanceof Expr.Binary sum && sum.op() == BinaryOp.ADD && isStatic(sum.right())) {
      return isAddressable(sum.left(), pointer);
    }
    return isStatic(index) || isRegister(index);
  }

  /** Whether this is a constant that only a move into a register can take. */
  public static boolean isWideConstant(Expr expr, Target target) {
    if (!(expr instanceof Expr.Constant constant && constant.type() instanceof Type.Word word)) {
      return false;
    }
    BigInteger value = TwosComplement.signed(constant.value(), word.bits());
    return value.bitLength() >= Long.SIZE || !target.isImmediate(value.longValue());
  }

  /** An operation without a value stays as it is: expansion reports it if it is reached. */
  public static Expr folded(Expr expr) {
    try {
      return Folding.fold(expr);
    } catch (Arithmetic.Undefined undefined) {
      return expr;
    }
  }

  public static Expr integer(BigInteger value) {
    return new Expr.Constant(value, Type.INT);
  }

  /** The number that a value stands for. An {@code int} made into a word is taken to fit. */
  public static Expr asInt(Expr value) {
    if (!(value.type() instanceof Type.Word word)) {
      return value;
    }
    if (value instanceof Expr.Convert convert && convert.operand().type() instanceof Type.Int) {
      return convert.operand();
    }
    return folded(new Expr.Convert(value, Type.INT, word.isSigned()));
  }

  /** The value at another type, extended by its own sign. */
  public static Expr as(Type type, Expr value) {
    if (value.type().equals(type)) {
      return value;
    }
    boolean signed = Type.isSigned(value.type());
    return folded(new Expr.Convert(value, type, signed));
  }

  /** An {@code int} that may depend on run-time words, as arithmetic on addresses. */
  public static Expr asAddress(Expr index, Type.Word pointer) {
    if (index instanceof Expr.Convert convert) {
      return convert.operand().type().equals(pointer)
          ? convert.operand()
          : new Expr.Convert(convert.operand(), pointer, convert.signed());
    }
    if (!isStatic(index)
        && index instanceof Expr.Binary node
        && (node.op() == BinaryOp.ADD
            || node.op() == BinaryOp.SUBTRACT
            || node.op() == BinaryOp.MULTIPLY)) {
      return apply(node.op(), asAddress(node.left(), pointer), asAddress(node.right(), pointer));
    }
    return as(pointer, index);
  }

  /** An operation at the type of its left operand. */
  public static Expr apply(BinaryOp op, Expr left, Expr right) {
    return folded(Expr.Binary.of(op, left, right, left.type()));
  }

  public static Expr plus(Expr left, Expr right) {
    if (left.equals(ZERO)) {
      return right;
    }
    return right.equals(ZERO) ? left : apply(BinaryOp.ADD, left, right);
  }

  public static Expr minus(Expr left, Expr right) {
    return right.equals(ZERO) ? left : apply(BinaryOp.SUBTRACT, left, right);
  }

  public static Expr times(Expr left, Expr right) {
    return right.equals(ONE) ? left : apply(BinaryOp.MULTIPLY, left, right);
  }

  public static Expr choice(Expr condition, Expr then, Expr otherwise) {
    return folded(new Expr.Conditional(condition, then, otherwise, then.type()));
  }

  /** {@code low <= value && value <= high} on {@code int}s. */
  public static Expr between(BigInteger low, Expr value, BigInteger high) {
    return apply(
        BinaryOp.AND,
        apply(BinaryOp.LESS_OR_EQUAL, integer(low), value),
        apply(BinaryOp.LESS_OR_EQUAL, value, integer(high)));
  }

  /** True where the condition has the wanted truth value. */
  public static Expr is(Expr condition, boolean wanted) {
    if (wanted) {
      return condition;
    }
    if (condition instanceof Expr.Binary node
        && node.op().isComparison()
        && !(node.operandType() instanceof Type.Bool)) {
      return new Expr.Binary(
          node.op().opposite(), node.left(), node.right(), node.operandType(), node.signed(), 1);
    }
    return Folding.step(Expr.not(condition));
  }
}
