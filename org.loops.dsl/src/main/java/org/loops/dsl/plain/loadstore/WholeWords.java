package org.loops.dsl.plain.loadstore;

import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Folding;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.plain.split.Operands;

/**
 * Rewrites an expression with operators on plain {@code u32} alone. A narrow operand is extended
 * only where the junk above it would matter. What is made of {@code int}s stays as it is.
 */
public final class WholeWords {
  private static final Type.Word WORD = Type.Word.U32;

  private WholeWords() {}

  public static Expr word(int value) {
    return Expr.word(value, WORD);
  }

  public static Expr apply(BinaryOp op, Expr left, Expr right) {
    return settled(Expr.Binary.of(op, left, right, WORD));
  }

  public static Expr shift(BinaryOp op, Expr word, Expr count, boolean signed) {
    return settled(new Expr.Binary(op, word, Values.as(Type.Word.U8, count), WORD, signed, 1));
  }

  public static Expr negated(Expr word) {
    return settled(new Expr.Unary(Expr.UnaryOp.NEGATE, word, WORD));
  }

  private static Expr settled(Expr value) {
    return value.isCompileTime() ? Values.folded(value) : value;
  }

  static boolean isNarrow(Type type) {
    return type instanceof Type.Word word && word.bits() < WORD.bits();
  }

  static boolean extendsWord(Expr.Convert convert) {
    return convert.type() instanceof Type.Word to
        && convert.operand().type() instanceof Type.Word from
        && from.bits() < to.bits();
  }

  /** A {@code u32} whose low bits are the word. */
  public static Expr low(Expr word) {
    if (word instanceof Place || word.isCompileTime()) {
      return resized(word, false);
    }
    if (word instanceof Expr.Convert convert) {
      if (convert.operand().type() instanceof Type.Int) {
        return new Expr.Convert(convert.operand(), WORD, false);
      }
      return extendsWord(convert)
          ? extended(convert.operand(), convert.signed())
          : low(convert.operand());
    }
    if (word instanceof Expr.Unary node) {
      return new Expr.Unary(node.op(), low(node.operand()), WORD);
    }
    if (word instanceof Expr.Conditional choice) {
      return new Expr.Conditional(
          choice.condition(), low(choice.then()), low(choice.otherwise()), WORD);
    }
    return word instanceof Expr.Binary node && node.lanes() == 1
        ? operator(Folding.withExactOperands(node))
        : word;
  }

  private static Expr resized(Expr word, boolean signed) {
    return isNarrow(word.type())
        ? settled(new Expr.Convert(word, WORD, signed))
        : Values.as(WORD, word);
  }

  private static Expr operator(Expr.Binary node) {
    BinaryOp op = node.op();
    return switch (op) {
      case SHIFT_LEFT -> shift(op, low(node.left()), count(node), false);
      case SHIFT_RIGHT ->
          shift(op, extended(node.left(), isSigned(node)), count(node), isSigned(node));
      case ROTATE_LEFT, ROTATE_RIGHT ->
          isNarrow(node.type())
              ? rotation(op, extended(node.left(), false), count(node), Operands.bits(node))
              : shift(op, low(node.left()), count(node), false);
      case DIVIDE, REMAINDER -> onExtended(node);
      case MULTIPLY -> product(low(node.left()), low(node.right()));
      default -> apply(op, low(node.left()), low(node.right()));
    };
  }

  /** A shift needs no register for its factor. */
  private static Expr product(Expr left, Expr right) {
    if (left instanceof Expr.Constant && !(right instanceof Expr.Constant)) {
      return product(/* left= */ right, /* right= */ left);
    }
    return right instanceof Expr.Constant factor && factor.value().bitCount() == 1
        ? shift(BinaryOp.SHIFT_LEFT, left, word(factor.value().getLowestSetBit()), false)
        : apply(BinaryOp.MULTIPLY, left, right);
  }

  private static Expr count(Expr.Binary shift) {
    return low(shift.right());
  }

  private static boolean isSigned(Expr.Binary node) {
    return node.op() != BinaryOp.EQUAL
        && node.op() != BinaryOp.NOT_EQUAL
        && (node.signed() || Type.isSigned(node.operandType()));
  }

  /** A division or a comparison. */
  static Expr.Binary onExtended(Expr.Binary written) {
    Expr.Binary node = Folding.withExactOperands(written);
    boolean signed = isSigned(node);
    return new Expr.Binary(
        node.op(), extended(node.left(), signed), extended(node.right(), signed), WORD, signed, 1);
  }

  /** Two shifts, whose counts add up to the width, or are both 0. */
  public static Expr rotation(BinaryOp op, Expr word, Expr count, int bits) {
    Expr forth = apply(BinaryOp.AND, count, word(bits - 1));
    Expr back = apply(BinaryOp.AND, negated(count), word(bits - 1));
    boolean isLeft = op == BinaryOp.ROTATE_LEFT;
    return apply(
        BinaryOp.OR,
        shift(BinaryOp.SHIFT_LEFT, word, isLeft ? forth : back, false),
        shift(BinaryOp.SHIFT_RIGHT, word, isLeft ? back : forth, false));
  }

  /** The word without junk above it. A load does that by itself. */
  public static Expr extended(Expr word, boolean signed) {
    if (!isNarrow(word.type())) {
      return low(word);
    }
    int bits = Operands.bits(word);
    if (word.isCompileTime() || Operands.isInMemory(word, bits)) {
      return resized(word, signed);
    }
    if (!signed && bits == Byte.SIZE) {
      return apply(BinaryOp.AND, low(word), word(0xff));
    }
    Expr rest = word(WORD.bits() - bits);
    return shift(
        BinaryOp.SHIFT_RIGHT, shift(BinaryOp.SHIFT_LEFT, low(word), rest, false), rest, signed);
  }

  /** The bool as 1 or 0. Its parts are joined as words, so that this adds no branch. */
  static Expr truth(Expr bool) {
    if (bool instanceof Place || bool.isCompileTime() || Operands.isComparison(bool)) {
      return settled(new Expr.Conditional(bool, word(1), word(0), WORD));
    }
    if (bool instanceof Expr.Unary not) {
      return apply(BinaryOp.XOR, truth(not.operand()), word(1));
    }
    if (bool instanceof Expr.Conditional choice) {
      return new Expr.Conditional(
          choice.condition(), truth(choice.then()), truth(choice.otherwise()), WORD);
    }
    // The right side of `n > 0 && a[n - 1] == 0` has no value where the left one decides.
    if (bool instanceof Expr.ShortCircuit lazy && lazy.left().isCompileTime()) {
      Expr open = Values.is(lazy.left(), !lazy.decisive());
      return new Expr.Conditional(open, truth(lazy.right()), word(lazy.decisive() ? 1 : 0), WORD);
    }
    Expr.Binary node = bool instanceof Expr.ShortCircuit lazy ? lazy.eager() : (Expr.Binary) bool;
    Expr right = node.op() == BinaryOp.EQUAL ? Values.is(node.right(), false) : node.right();
    return apply(
        node.op().isComparison() ? BinaryOp.XOR : node.op(), truth(node.left()), truth(right));
  }
}
