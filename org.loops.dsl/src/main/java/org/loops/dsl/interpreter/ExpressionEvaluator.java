package org.loops.dsl.interpreter;

import java.math.BigInteger;
import java.util.List;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.ir.Arithmetic;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Type;

/**
 * Evaluates expressions. Both sides of {@code ?:}, {@code &&} and {@code ||} are evaluated, as in
 * the compiled code, which has no branch there. The exceptions are a choice that is made at compile
 * time, and the conditions in and around a quantified loop.
 */
final class ExpressionEvaluator {
  private static final int BITS_PER_STEP = 512;

  private final CallFrame activation;

  ExpressionEvaluator(CallFrame activation) {
    this.activation = activation;
  }

  List<RuntimeValue> values(List<Expr> all) {
    return all.stream().map(this::value).toList();
  }

  BigInteger number(Expr expr) {
    return ((RuntimeValue.Numeric) value(expr)).value();
  }

  /** The number that an expression stands for at a type, which is negative only if that allows. */
  BigInteger numberAt(Type type, Expr expr) {
    return Arithmetic.read(number(expr), type, isSigned(type));
  }

  static boolean isSigned(Type type) {
    return type instanceof Type.Word word && word.isSigned();
  }

  RuntimeValue value(Expr expr) {
    if (expr instanceof Place place) {
      return activation.store().read(place);
    }
    if (expr.type() instanceof Type.Bool) {
      return new RuntimeValue.Truth(holds(expr));
    }
    if (expr instanceof Expr.Conditional choice) {
      return choose(choice);
    }
    if (expr instanceof Expr.ArrayLiteral literal) {
      return array(literal);
    }
    return new RuntimeValue.Numeric(exact(expr)).cutTo(expr.type());
  }

  boolean holds(Expr condition) {
    boolean lazy =
        !activation.site().has(KnownAnnotation.CONSTANT_TIME)
            && condition.contains(Quantified.class::isInstance);
    return holds(condition, lazy);
  }

  /** If {@code lazy}, it stops as soon as the answer is known. */
  boolean holds(Expr condition, boolean lazy) {
    if (condition instanceof Expr.Truth truth) {
      return truth.value();
    }
    if (condition instanceof Expr.Unary not) {
      return !holds(not.operand(), lazy);
    }
    if (condition instanceof Quantified loop) {
      return activation.loops().holds(loop, lazy);
    }
    if (condition instanceof Expr.ShortCircuit node) {
      return combine(node.eager(), lazy);
    }
    if (condition instanceof Expr.Binary node) {
      return node.operandType() instanceof Type.Bool
          ? combine(node, lazy)
          : Arithmetic.compare(node, number(node.left()), number(node.right()));
    }
    RuntimeValue value =
        condition instanceof Expr.Conditional choice ? choose(choice) : value(condition);
    return ((RuntimeValue.Truth) value).value();
  }

  private boolean combine(Expr.Binary node, boolean lazy) {
    boolean left = holds(node.left(), lazy);
    boolean decided = node.op() == (left ? BinaryOp.OR : BinaryOp.AND);
    if (lazy
        ? activation.branches(decided)
        : decided && node.left().shortCircuitsAt(activation.site())) {
      return left;
    }
    boolean right = holds(node.right(), lazy);
    return switch (node.op()) {
      case AND -> left && right;
      case OR -> left || right;
      case EQUAL -> left == right;
      default -> left != right;
    };
  }

  private RuntimeValue choose(Expr.Conditional choice) {
    boolean condition = holds(choice.condition());
    RuntimeValue chosen = value(condition ? choice.then() : choice.otherwise());
    if (!choice.condition().isCompileTime()) {
      value(condition ? choice.otherwise() : choice.then());
    }
    return chosen.cutTo(choice.type());
  }

  private Bytes array(Expr.ArrayLiteral literal) {
    int width = literal.type().element().bytes();
    Bytes content = Bytes.unset(literal.type().bytes());
    for (int index = 0; index < literal.operands().size(); index++) {
      content.paste(index * width, Bytes.of(number(literal.operands().get(index)), width));
    }
    return content;
  }

  /** The result before it is cut to the expression's type. */
  private BigInteger exact(Expr expr) {
    if (expr instanceof Expr.Binary node) {
      return binary(node);
    }
    if (expr instanceof Expr.Unary unary) {
      BigInteger operand = numberAt(unary.type(), unary.operand());
      return unary.op() == Expr.UnaryOp.NOT ? operand.not() : fitting(operand.negate(), expr);
    }
    if (expr instanceof Expr.Convert convert) {
      Type from = convert.operand().type();
      BigInteger operand = Arithmetic.read(number(convert.operand()), from, convert.signed());
      return from instanceof Type.Int ? fitting(operand, expr) : operand;
    }
    if (expr instanceof Expr.Pack pack) {
      BigInteger packed = BigInteger.ZERO;
      for (Expr lane : pack.operands()) {
        BigInteger bits = Arithmetic.unsigned(number(lane), pack.laneBits());
        packed = packed.shiftLeft(pack.laneBits()).or(bits);
      }
      return packed;
    }
    return ((Expr.Constant) expr).value();
  }

  private BigInteger binary(Expr.Binary node) {
    BigInteger left = number(node.left());
    BigInteger right = number(node.right());
    // The time of a product or a quotient grows with the square of the length.
    long limbs = Math.max(left.bitLength(), right.bitLength()) / BITS_PER_STEP;
    activation.interpreter().spend(limbs * limbs, activation.site().span());
    try {
      BigInteger result = Arithmetic.apply(node, left, right);
      return switch (node.op()) {
        case ADD, SUBTRACT, MULTIPLY, SHIFT_LEFT -> fitting(result, node);
        case DIVIDE, REMAINDER -> {
          requireQuotientFits(node, left, right);
          activation.interpreter().leakage().show(activation.site().span(), left);
          activation.interpreter().leakage().show(activation.site().span(), right);
          yield result;
        }
        default -> result;
      };
    } catch (Arithmetic.Undefined undefined) {
      throw activation.stop(undefined.code(), undefined.getMessage());
    }
  }

  /** The processor traps on the least signed word over -1, even for the remainder. */
  private void requireQuotientFits(Expr.Binary node, BigInteger left, BigInteger right) {
    if (node.signed() && node.type() instanceof Type.Word word) {
      BigInteger quotient =
          Arithmetic.signed(left, word.bits()).divide(Arithmetic.signed(right, word.bits()));
      if (quotient.bitLength() >= word.bits()) {
        String message = "the quotient %s does not fit %d signed bits";
        throw activation.stop(Code.OVERFLOW, message.formatted(quotient, word.bits()));
      }
    }
  }

  /** A plain word wraps around, and a {@code ui} or an {@code si} must not. */
  private BigInteger fitting(BigInteger result, Expr expr) {
    if (expr.type() instanceof Type.Word word
        && word.flavour() != Type.Flavour.PLAIN
        && (result.compareTo(word.min()) < 0 || result.compareTo(word.max()) > 0)) {
      throw activation.stop(Code.OVERFLOW, "%s does not fit `%s`".formatted(result, word));
    }
    return result;
  }
}
