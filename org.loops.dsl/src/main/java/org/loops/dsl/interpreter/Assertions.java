package org.loops.dsl.interpreter;

import static java.util.stream.Collectors.joining;

import java.math.BigInteger;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.Arithmetic;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.safety.Claim;
import org.loops.dsl.term.TwosComplement;

/** Runs an {@code assert}. Where a comparison fails, the message shows both its sides. */
record Assertions(CallFrame frame, Statement.Assert assertion) {
  /** Of a longer array, only so many bytes around the first difference are shown. */
  private static final int BYTES_SHOWN = 64;

  void run() {
    for (Claim claim : assertion.claims()) {
      if (!holds(claim)) {
        throw claim instanceof Claim.Holds holds
            ? failure(holds.condition(), claim)
            : failure("").label(claim.span(), "this is false");
      }
    }
  }

  private boolean holds(Claim claim) {
    ExpressionEvaluator expressions = frame.expressions();
    if (claim instanceof Claim.Holds holds) {
      return expressions.holds(holds.condition());
    }
    if (claim instanceof Claim.HasValue scalar) {
      return frame.store().hasValue(scalar.variable().variable());
    }
    if (claim instanceof Claim.HasValues bytes) {
      Bytes array = (Bytes) expressions.value(bytes.array());
      BigInteger from = expressions.number(bytes.offset());
      BigInteger length = expressions.number(bytes.length());
      return length.signum() <= 0
          || (from.signum() >= 0
              && from.add(length).compareTo(BigInteger.valueOf(array.length())) <= 0
              && array.slice(from.intValue(), length.intValue()).firstUnset().isEmpty());
    }
    Claim.RawMemory bytes = (Claim.RawMemory) claim;
    return hasValues(expressions.number(bytes.address()), expressions.number(bytes.length()));
  }

  private boolean hasValues(BigInteger address, BigInteger length) {
    Interpreter interpreter = frame.interpreter();
    for (BigInteger at = BigInteger.ZERO; at.compareTo(length) < 0; at = at.add(BigInteger.ONE)) {
      interpreter.spend(1, frame.site().span());
      BigInteger next = TwosComplement.unsigned(address.add(at), interpreter.pointer.bits());
      if (!interpreter.memory.isValid(next, 1)
          || interpreter.memory.read(next, 1).get(0).isEmpty()) {
        return false;
      }
    }
    return true;
  }

  private Refusal failure(String why) {
    return frame.stop(
        Code.ASSERTION_FAILED, "the assertion `" + assertion.label() + "` fails" + why);
  }

  /** Evaluating an assertion changes nothing, so the sides can be computed again. */
  private Refusal failure(Expr condition, Claim claim) {
    if (condition instanceof Expr.Unary not) {
      return failure(not.operand(), claim);
    }
    if (!(condition instanceof Expr.Binary node && node.op().isComparison())) {
      return assertion.claims().size() == 1
          ? failure("")
          : failure("").label(claim.span(), "this is false");
    }
    RuntimeValue left = frame.expressions().value(node.left());
    RuntimeValue right = frame.expressions().value(node.right());
    if (!(node.operandType() instanceof Type.Array type)) {
      return sides(failure(""), claim, scalar(left, node), scalar(right, node));
    }
    OptionalInt differing = ((Bytes) left).mismatch((Bytes) right);
    int cell = differing.orElse(0) / type.element().bytes();
    Refusal failure =
        failure(differing.isPresent() ? ": the arrays first differ at index " + cell : "");
    return sides(failure, claim, cells((Bytes) left, type, cell), cells((Bytes) right, type, cell));
  }

  private static Refusal sides(Refusal failure, Claim claim, String left, String right) {
    return failure.label(claim.span(), "left:  " + left).label(claim.span(), "right: " + right);
  }

  /** As the comparison reads it. */
  private static String scalar(RuntimeValue value, Expr.Binary comparison) {
    if (!(value.cutTo(comparison.operandType()) instanceof RuntimeValue.Numeric bits)) {
      return String.valueOf(((RuntimeValue.Truth) value).value());
    }
    BigInteger number =
        Arithmetic.read(bits.value(), comparison.operandType(), comparison.signed());
    return comparison.operandType() instanceof Type.Word
        ? "%d (0x%x)".formatted(number, bits.value())
        : number.toString();
  }

  private static String cells(Bytes array, Type.Array type, int around) {
    int width = type.element().bytes();
    int count = Math.min(type.length(), BYTES_SHOWN / width);
    int first = Math.max(0, Math.min(around - count / 2, type.length() - count));
    String cells =
        IntStream.range(first, first + count)
            .mapToObj(index -> array.slice(index * width, width).reversed().toString())
            .collect(joining(" "));
    String start = first > 0 ? "(from index %d) ".formatted(first) : "";
    return start + cells + (first + count < type.length() ? " ..." : "");
  }
}
