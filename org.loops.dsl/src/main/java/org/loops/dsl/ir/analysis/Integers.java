package org.loops.dsl.ir.analysis;

import java.math.BigInteger;
import java.util.List;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.Arithmetic;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;

/**
 * Computes in machine words an {@code int} that depends on run-time values, such as an index. Only
 * what gives the same low bits in both worlds is allowed: {@code (uint)i * 8 + 1} becomes {@code i
 * * 8 + 1} on words, but {@code (uint)i * 8 / 3} is refused, since the product may wrap.
 */
public final class Integers {
  private Integers() {}

  /** Whether this is {@code &}, {@code |}, {@code ^} or {@code !} on {@code int}s. */
  public static boolean isBitOperation(Expr expr) {
    return expr.type() instanceof Type.Int
        && ((expr instanceof Expr.Binary binary && binary.op().isBitwise())
            || (expr instanceof Expr.Unary unary && unary.op() == Expr.UnaryOp.NOT));
  }

  public static Expr asWord(Expr integer, Type.Word type, Site site) {
    if (Values.isStatic(integer)) {
      return Values.as(type, integer);
    }
    if (integer instanceof Expr.Convert convert) {
      Expr word = convert.operand();
      if (word.type() instanceof Type.Int) {
        return asWord(word, type, site);
      }
      return word.type().equals(type) ? word : new Expr.Convert(word, type, convert.signed());
    }
    if (integer instanceof Expr.Conditional choice) {
      Expr then = asWord(choice.then(), type, site);
      Expr otherwise = asWord(choice.otherwise(), type, site);
      return new Expr.Conditional(choice.condition(), then, otherwise, type);
    }
    if (integer instanceof Expr.Unary unary && !Type.isVector(type)) {
      return new Expr.Unary(unary.op(), asWord(unary.operand(), type, site), type);
    }
    if (integer instanceof Expr.Binary node && !Type.isVector(type)) {
      switch (node.op()) {
        case ADD, SUBTRACT, MULTIPLY, AND, OR, XOR -> {
          return Expr.Binary.of(
              node.op(), asWord(node.left(), type, site), asWord(node.right(), type, site), type);
        }
        case SHIFT_LEFT -> {
          if (node.right() instanceof Expr.Constant count && count.value().signum() >= 0) {
            BigInteger bits = count.value().min(BigInteger.valueOf(Long.SIZE));
            Expr factor = new Expr.Constant(BigInteger.ONE.shiftLeft(bits.intValue()), type);
            return Expr.Binary.of(BinaryOp.MULTIPLY, asWord(node.left(), type, site), factor, type);
          }
        }
        default -> throw refusal(type, site);
      }
    }
    throw refusal(type, site);
  }

  /** Compares two words that are read alike, or one with a constant in its range. */
  public static Expr.Binary compareAsWords(Expr.Binary comparison, Type.Word type, Site site) {
    for (boolean signed : List.of(false, true)) {
      if (comparison.op().isComparison()
          && comparison.operands().stream().allMatch(side -> fits(side, type, signed))) {
        Expr left = asWord(comparison.left(), type, site);
        Expr right = asWord(comparison.right(), type, site);
        return new Expr.Binary(comparison.op(), left, right, type, signed, 1);
      }
    }
    throw refusal(type, site);
  }

  private static boolean fits(Expr integer, Type.Word type, boolean signed) {
    if (integer instanceof Expr.Constant known) {
      return Arithmetic.read(known.value(), type, signed).equals(known.value());
    }
    return integer instanceof Expr.Convert convert
        && convert.operand().type() instanceof Type.Word word
        && word.bits() <= type.bits()
        && (convert.signed() == signed || (signed && word.bits() < type.bits()));
  }

  private static Refusal refusal(Type.Word type, Site site) {
    return site.refusal(
            Code.NOT_CONSTANT,
            "this `int` depends on run-time values in a way that a machine word cannot follow")
        .cure("compute it in a `reg %s` first".formatted(type));
  }
}
