package org.loops.dsl.interpreter;

import java.math.BigInteger;
import java.util.List;
import java.util.OptionalInt;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Arithmetic;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Folding;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Type;
import org.loops.dsl.term.TwosComplement;

/**
 * Evaluates expressions. Every operand is evaluated, as in the compiled code, which has no branch
 * there. The exceptions are a {@link Expr.ShortCircuit}, and a choice that is made at compile time.
 * The value of an operator comes from {@link Folding}, and this class adds when it has none.
 */
record ExpressionEvaluator(CallFrame frame) implements Expr.Visitor<RuntimeValue> {
  private static final int BITS_PER_STEP = 512;

  List<RuntimeValue> values(List<Expr> all) {
    return all.stream().map(this::value).toList();
  }

  BigInteger number(Expr expr) {
    return ((RuntimeValue.Numeric) value(expr)).value();
  }

  /** The number that an expression stands for at a type, which is negative only if that allows. */
  BigInteger numberAt(Type type, Expr expr) {
    return Arithmetic.read(number(expr), type, Type.isSigned(type));
  }

  RuntimeValue value(Expr expr) {
    RuntimeValue value = expr.accept(this);
    frame.interpreter().trace().computed(value);
    return value;
  }

  boolean holds(Expr condition) {
    return ((RuntimeValue.Truth) value(condition)).value();
  }

  @Override
  public RuntimeValue visitConstant(Expr.Constant constant) {
    return new RuntimeValue.Numeric(constant.value());
  }

  @Override
  public RuntimeValue visitTruth(Expr.Truth truth) {
    return new RuntimeValue.Truth(truth.value());
  }

  @Override
  public RuntimeValue visitPlace(Place place) {
    return frame.store().read(place);
  }

  @Override
  public RuntimeValue visitUnary(Expr.Unary node) {
    Expr operand = known(node.operand());
    if (node.op() == Expr.UnaryOp.NEGATE) {
      requireFits(numberAt(node.type(), operand).negate(), node);
    }
    return folded(new Expr.Unary(node.op(), operand, node.type()));
  }

  @Override
  public RuntimeValue visitBinary(Expr.Binary node) {
    if (node.operandType() instanceof Type.Bool) {
      return folded(node.withOperands(known(node.left()), known(node.right())));
    }
    if (node.comparesArrays()) {
      boolean isSame = whole(node.left()).mismatch(whole(node.right())).isEmpty();
      return new RuntimeValue.Truth(isSame == (node.op() == BinaryOp.EQUAL));
    }
    BigInteger left = number(node.left());
    BigInteger right = number(node.right());
    return node.op().isComparison()
        ? new RuntimeValue.Truth(Arithmetic.compare(node, left, right))
        : new RuntimeValue.Numeric(arithmetic(node, left, right)).cutTo(node.type());
  }

  @Override
  public RuntimeValue visitShortCircuit(Expr.ShortCircuit node) {
    boolean isDecided = holds(node.left()) == node.decisive();
    if (!frame.interpreter().compileTime.contains(node.left())) {
      frame.branches(isDecided);
    }
    return isDecided ? new RuntimeValue.Truth(node.decisive()) : value(node.right());
  }

  @Override
  public RuntimeValue visitConvert(Expr.Convert convert) {
    Expr operand = known(convert.operand());
    if (operand.type() instanceof Type.Int) {
      requireFits(number(operand), convert);
    }
    return folded(new Expr.Convert(operand, convert.type(), convert.signed()));
  }

  @Override
  public RuntimeValue visitConditional(Expr.Conditional choice) {
    boolean condition = holds(choice.condition());
    RuntimeValue chosen = value(condition ? choice.then() : choice.otherwise());
    if (!frame.interpreter().compileTime.contains(choice.condition())) {
      value(condition ? choice.otherwise() : choice.then());
    }
    return chosen.cutTo(choice.type());
  }

  @Override
  public RuntimeValue visitPack(Expr.Pack pack) {
    return folded(new Expr.Pack(pack.operands().stream().map(this::known).toList(), pack.type()));
  }

  @Override
  public RuntimeValue visitArrayLiteral(Expr.ArrayLiteral array) {
    return Bytes.of(
        array.operands().stream().map(this::number).toList(), array.type().element().bytes());
  }

  @Override
  public RuntimeValue visitAddressOf(Expr.AddressOf address) {
    throw new IllegalStateException("a typed program takes no address of a variable");
  }

  @Override
  public RuntimeValue visitQuantified(Quantified loop) {
    return new RuntimeValue.Truth(frame.loops().holds(loop));
  }

  /** An array of which every byte is read. */
  private Bytes whole(Expr array) {
    Bytes content = (Bytes) value(array);
    OptionalInt unset = content.firstUnset();
    if (unset.isPresent()) {
      Span span = array instanceof Place place ? place.span() : frame.site().span();
      String message = "byte %d of `%s` is read, but has no value";
      throw new Refusal(Code.NO_VALUE, span, message.formatted(unset.getAsInt(), span.text()));
    }
    return content;
  }

  /** The value of a number or a bool, as a constant. */
  private Expr known(Expr expr) {
    return expr.type() instanceof Type.Bool
        ? new Expr.Truth(holds(expr))
        : new Expr.Constant(number(expr), expr.type());
  }

  private RuntimeValue folded(Expr overConstants) {
    return value(Folding.step(overConstants));
  }

  private BigInteger arithmetic(Expr.Binary node, BigInteger left, BigInteger right) {
    // The time of a product or a quotient grows with the square of the length.
    long limbs = Math.max(left.bitLength(), right.bitLength()) / BITS_PER_STEP;
    frame.interpreter().spend(limbs * limbs, frame.site().span());
    try {
      BigInteger result = Arithmetic.apply(node, left, right);
      switch (node.op()) {
        case ADD, SUBTRACT, MULTIPLY, SHIFT_LEFT -> requireFits(result, node);
        case DIVIDE, REMAINDER -> {
          requireQuotientFits(node, left, right);
          frame.interpreter().leakage.show(frame.site().span(), left);
          frame.interpreter().leakage.show(frame.site().span(), right);
        }
        default -> {} // The other operators cannot overflow.
      }
      return result;
    } catch (Arithmetic.Undefined undefined) {
      throw frame.stop(undefined.code(), undefined.getMessage());
    }
  }

  /** The processor traps on the least signed word over -1, even for the remainder. */
  private void requireQuotientFits(Expr.Binary node, BigInteger left, BigInteger right) {
    if (node.signed() && node.type() instanceof Type.Word word) {
      BigInteger quotient =
          TwosComplement.signed(left, word.bits())
              .divide(TwosComplement.signed(right, word.bits()));
      if (quotient.bitLength() >= word.bits()) {
        String message = "the quotient %s does not fit %d signed bits";
        throw frame.stop(Code.OVERFLOW, message.formatted(quotient, word.bits()));
      }
    }
  }

  /** A plain word wraps around, and a {@code ui} or an {@code si} must not. */
  private void requireFits(BigInteger result, Expr expr) {
    if (expr.type() instanceof Type.Word word && !word.isPlain() && !word.holds(result)) {
      throw frame.stop(Code.OVERFLOW, "%s does not fit `%s`".formatted(result, word));
    }
  }
}
