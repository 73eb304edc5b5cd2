package org.loops.dsl.frontend.expressions;

import java.util.EnumSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.eclipse.emf.ecore.EObject;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.context.Context;
import org.loops.dsl.frontend.context.Wording;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.analysis.Integers;
import org.loops.dsl.syntax.ast.Assertion;
import org.loops.dsl.syntax.ast.OperatorSyntax;

/**
 * Chooses the type and the sign at which an operator works. A suffix says them; without one they
 * come from the operands, and for a shift from the left operand alone. With a {@code u64 x} and a
 * {@code u32 y}, {@code x + y} works on {@code u32}, and {@code x >>s y} is a signed shift on
 * {@code u64}.
 */
public record Operators(Context context, Conversions conversions) {
  private static final Set<BinaryOp> ON_LANES =
      EnumSet.of(
          BinaryOp.ADD,
          BinaryOp.SUBTRACT,
          BinaryOp.MULTIPLY,
          BinaryOp.SHIFT_LEFT,
          BinaryOp.SHIFT_RIGHT);

  /** The lanes of a vector, as in {@code 4u64}. */
  record Shape(int lanes, int laneBits) {
    static Shape of(String spelling) {
      int letter = Math.max(spelling.indexOf('u'), spelling.indexOf('s'));
      return new Shape(
          Integer.parseInt(spelling.substring(0, letter)),
          Integer.parseInt(spelling.substring(letter + 1)));
    }

    Type.Word word(Span span) {
      int bits = lanes * laneBits;
      if (bits < 8 || bits > 256) {
        String message =
            "%d lanes of %s make %d bits, but a word has 8 to 256"
                .formatted(lanes, Wording.count(laneBits, "bit"), bits);
        throw new Refusal(Code.TYPE_MISMATCH, span, message);
      }
      return Type.Word.of(bits);
    }
  }

  /** The type that the operator's suffix names. */
  public Optional<Type> suffix(OperatorSyntax operator) {
    if (operator.getShape() != null) {
      return Optional.of(Shape.of(operator.getShape()).word(context.span(operator)));
    }
    if (operator.getSize() != null) {
      return Optional.of(LiteralReader.sized(operator.getSize()));
    }
    return Optional.ofNullable(operator.getType()).map(LiteralReader::word);
  }

  public Typed apply(OperandTree tree) {
    if (!(tree instanceof OperandTree.Infix infix)) {
      return (Typed) tree;
    }
    Expr value = binary(infix.operator(), apply(infix.left()), apply(infix.right()));
    return new Typed(context.transcriber.spelled(value, infix.span()), infix.span());
  }

  public Expr binary(OperatorSyntax operator, Typed left, Typed right) {
    BinaryOp op = OperatorSymbols.meaning(operator);
    Type type =
        OperatorSymbols.isLogical(operator) ? Type.BOOL : operandType(operator, left, right);
    int lanes = lanes(operator, op);
    boolean rotatesInteger =
        op.isShift() && left.type() instanceof Type.Int && type instanceof Type.Word;
    if ((op.isBitwise() && type instanceof Type.Word word && !word.isPlain())
        || (rotatesInteger && suffix(operator).isEmpty())) {
      context.transcriber.liberty(left.span());
    }
    Expr first = conversions.to(type, left);
    Expr second =
        op.isShift() && type instanceof Type.Word
            ? count(right, lanes)
            : conversions.to(type, right);
    // Expansion then drops the right side, as in `n > 0 && a[n - 1] == 0`.
    if (OperatorSymbols.isLogical(operator) && first.isCompileTime()) {
      return new Expr.ShortCircuit(op, first, second);
    }
    Expr node = new Expr.Binary(op, first, second, type, isSigned(operator, type), lanes);
    return type instanceof Type.Int ? integer(node, operator) : node;
  }

  public Type operandType(OperatorSyntax operator, Typed left, Typed right) {
    BinaryOp op = OperatorSymbols.meaning(operator);
    Optional<Type> suffix = suffix(operator);
    if (suffix.isPresent()) {
      return suffix.get();
    }
    boolean isEquality = op == BinaryOp.EQUAL || op == BinaryOp.NOT_EQUAL;
    if (isEquality && left.type() instanceof Type.Bool && right.type() instanceof Type.Bool) {
      return Type.BOOL;
    }
    if (isEquality && left.type() instanceof Type.Array && right.type() instanceof Type.Array) {
      requireAssertion(operator, left.span().through(right.span()));
      return left.type();
    }
    requireNumber(operator, left);
    requireNumber(operator, right);
    if (op.isShift()) {
      boolean rotates = op == BinaryOp.ROTATE_LEFT || op == BinaryOp.ROTATE_RIGHT;
      return rotates && left.type() instanceof Type.Int ? context.pointer : left.type();
    }
    Optional<Type> common = Conversions.common(left.type(), right.type());
    if (common.isEmpty()) {
      String message =
          "`%s` cannot mix `%s` and `%s`"
              .formatted(operator.getSymbol(), left.type(), right.type());
      throw context
          .refusal(Code.TYPE_MISMATCH, operator, message)
          .cure("cast one operand to the type of the other");
    }
    return common.get();
  }

  /** No code is made for a comparison of arrays. */
  private void requireAssertion(OperatorSyntax operator, Span comparison) {
    EObject around = operator;
    while (around != null && !(around instanceof Assertion)) {
      around = around.eContainer();
    }
    if (around == null) {
      throw new Refusal(
              Code.TYPE_MISMATCH, comparison, "arrays can be compared only in an `assert`")
          .cure("compare their cells, as in `for all i in (0..<N): (a[i] == b[i])`");
    }
    context.extension(comparison, "a comparison of arrays");
  }

  private static void requireNumber(OperatorSyntax operator, Typed operand) {
    if (operand.type() instanceof Type.Bool || operand.type() instanceof Type.Array) {
      String message =
          "`%s` takes words or `int`s, but %s is `%s`"
              .formatted(operator.getSymbol(), operand.subject(), operand.type());
      Diagnostic error = Diagnostic.of(Code.TYPE_MISMATCH, operand.span(), message);
      boolean logical = operand.type() instanceof Type.Bool && "&|^".contains(operator.getSymbol());
      throw new Refusal(
          logical ? error.cure("`bool`s are combined with `&&`, `||` and `!=`") : error);
    }
  }

  private int lanes(OperatorSyntax operator, BinaryOp op) {
    if (operator.getShape() == null || op.isBitwise()) {
      return 1;
    }
    Shape shape = Shape.of(operator.getShape());
    if (!ON_LANES.contains(op) || shape.laneBits() < Byte.SIZE) {
      throw noVectorForm(operator);
    }
    return shape.lanes();
  }

  private Refusal noVectorForm(OperatorSyntax operator) {
    String message = "there is no operator `%s`".formatted(context.span(operator).text());
    return context
        .refusal(Code.TYPE_MISMATCH, operator, message)
        .cure("`+`, `-`, `*`, `<<` and `>>` work on lanes of 8 bits or more, between two operands");
  }

  private Expr count(Typed count, int lanes) {
    if (lanes > 1
        && count.type() instanceof Type.Word word
        && word.bits() < Type.Word.U128.bits()) {
      return Conversions.step(new Expr.Convert(count.expr(), Type.Word.U128, false));
    }
    return conversions.to(lanes > 1 ? Type.Word.U128 : Type.Word.U8, count);
  }

  private boolean isSigned(OperatorSyntax operator, Type type) {
    String symbol = operator.getSymbol();
    String suffix =
        Objects.toString(operator.getSize() != null ? operator.getSize() : operator.getShape(), "");
    if (type instanceof Type.Word word && !word.isPlain()) {
      if (symbol.endsWith(word.isSigned() ? "u" : "s")) {
        String message = "`%s` does not have the sign of its operands, which are `%s`";
        throw context.refusal(Code.TYPE_MISMATCH, operator, message.formatted(symbol, word));
      }
      return word.isSigned();
    }
    boolean asked = symbol.endsWith("s") || (!symbol.endsWith("u") && suffix.contains("s"));
    return switch (OperatorSymbols.meaning(operator)) {
      case DIVIDE, REMAINDER -> asked;
      case SHIFT_RIGHT, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL ->
          asked && type instanceof Type.Word;
      default -> false;
    };
  }

  Expr unary(OperatorSyntax operator, Typed operand) {
    Expr.UnaryOp op = operator.getSymbol().equals("!") ? Expr.UnaryOp.NOT : Expr.UnaryOp.NEGATE;
    if (op == Expr.UnaryOp.NEGATE && operator.getShape() != null) {
      throw noVectorForm(operator);
    }
    if (op == Expr.UnaryOp.NEGATE || !(operand.type() instanceof Type.Bool)) {
      requireNumber(operator, operand);
    }
    Type type = suffix(operator).orElse(operand.type());
    Expr node = new Expr.Unary(op, conversions.to(type, operand), type);
    return type instanceof Type.Int ? integer(node, operator) : node;
  }

  private Expr integer(Expr node, OperatorSyntax operator) {
    Expr value = Conversions.step(node);
    if (!Integers.isBitOperation(node)) {
      return value;
    }
    node.operands().forEach(context.transcriber::usedAsWord);
    return context.transcriber.computedOnWords(value, context.span(operator));
  }
}
