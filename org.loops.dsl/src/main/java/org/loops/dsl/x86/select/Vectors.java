package org.loops.dsl.x86.select;

import static org.loops.dsl.x86.select.Rows.row;

import java.math.BigInteger;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.backend.select.Builder;
import org.loops.dsl.backend.select.WordPatterns;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Type;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Value;
import org.loops.dsl.term.TwosComplement;

/** The operators on {@code u128} and {@code u256}, in the VEX encoding if the processor has it. */
record Vectors(Builder code, Words words, Moves moves) {

  void compute(Value result, Expr expr) {
    int bits = WordPatterns.bits(expr);
    if (expr instanceof Expr.Binary node) {
      binary(result, node);
    } else if (expr instanceof Expr.Convert convert && !convert.signed()) {
      extend(result, convert.operand());
    } else if (expr instanceof Expr.Unary unary && unary.op() == Expr.UnaryOp.NOT) {
      Expr ones = new Expr.Constant(BigInteger.ONE.negate(), unary.type());
      emit(row(code, "VPXOR", bits), result, unary.operand(), ones);
    } else if (expr instanceof Expr.Pack pack
        && pack.laneBits() == 128
        && pack.operands().stream().allMatch(half -> half.type() instanceof Type.Word)) {
      Operand high = second(pack.operands().get(0), 128);
      code.emit(
          row(code, "concat_2u128"), result, high, words.register(pack.operands().get(1), 128));
    } else {
      throw unsupported(expr);
    }
  }

  private void extend(Value result, Expr operand) {
    int from = WordPatterns.bits(operand);
    if (from == 128 && operand instanceof Expr.Binary node) {
      binary(result, node);
    } else {
      extend(result, moves.withoutImmediate(words.source(operand, from), from), from);
    }
  }

  /** Clears the whole register above the word. */
  void extend(Value result, Operand word, int from) {
    if (from < 32) {
      Value wider = code.scratch(32, "to extend a narrow word");
      words.scalars.extend(wider, word, from, 32, false);
      extend(result, wider, 32);
    } else {
      code.emit(row(code, from == 128 ? "VMOVDQU" : "VMOV", from), result, word);
    }
  }

  private void binary(Value result, Expr.Binary node) {
    int bits = WordPatterns.bits(node);
    if (node.op() == BinaryOp.AND
        && node.left() instanceof Expr.Unary not
        && not.op() == Expr.UnaryOp.NOT) {
      emit(row(code, "VPANDN", bits), result, not.operand(), node.right());
      return;
    }
    String lanes = "_" + node.lanes() + "u" + bits / node.lanes();
    String name =
        switch (node.op()) {
          case AND, OR, XOR -> "VP" + node.op() + "_" + bits;
          case ADD -> "VPADD" + lanes;
          case SUBTRACT -> "VPSUB" + lanes;
          case MULTIPLY -> "VPMULL" + lanes;
          case SHIFT_LEFT -> "VPSLL" + lanes;
          case SHIFT_RIGHT -> (node.signed() ? "VPSRA" : "VPSRL") + lanes;
          default -> throw unsupported(node);
        };
    if (node.lanes() == 1 && name.endsWith(lanes)) {
      throw unsupported(node);
    }
    if (node.op().isShift()) {
      code.emit(row(code, name), result, words.register(node.left(), bits), count(node.right()));
    } else if (name.equals("VPMULL_4u32") && !code.options().features().allows(row(code, name))) {
      new Lanes(code, words)
          .multiply(result, words.register(node.left(), bits), words.register(node.right(), bits));
    } else {
      emit(row(code, name), result, node.left(), node.right());
    }
  }

  /** The processor reads only the low 64 bits of a count, and Jasmin all 128. */
  private Operand count(Expr count) {
    if (count instanceof Expr.Constant known) {
      return new Operand.Immediate(
          TwosComplement.unsigned(known.value(), 128).min(BigInteger.valueOf(255)).intValue());
    }
    if (count instanceof Expr.Binary and
        && and.op() == BinaryOp.AND
        && and.right() instanceof Expr.Constant mask
        && mask.value().bitLength() <= 64) {
      return second(mask.value().bitCount() == 64 ? and.left() : count, 128);
    }
    if (count instanceof Expr.Convert convert
        && !convert.signed()
        && WordPatterns.bits(convert.operand()) <= 64) {
      return second(count, 128);
    }
    throw code.refusal(
        Code.UNMASKED_SHIFT,
        "the processor keeps only the low 64 bits of this count, so the source must mask it too",
        "write `(count &128u ((1 << 64) - 1))`");
  }

  private void emit(Instruction row, Value result, Expr left, Expr right) {
    int bits = row.inputs().get(0).bits();
    Operand first = second(left, bits);
    Operand second = second(right, bits);
    boolean mirrored = row.is(Instruction.Trait.COMMUTATIVE) && first instanceof Operand.Memory;
    code.emit(
        row, result, moves.inRegister(mirrored ? second : first, bits), mirrored ? first : second);
  }

  /** The SSE encoding would need its memory aligned. */
  private Operand second(Expr expr, int bits) {
    Operand operand = words.source(expr, bits);
    return operand instanceof Operand.Immediate || !Rows.isAllowed(code, "VPXOR_128")
        ? moves.inRegister(operand, bits)
        : operand;
  }

  private Refusal unsupported(Expr expr) {
    return code.refusal(
        Code.NO_SUCH_FORM,
        "no instruction does this on a whole `%s`".formatted(expr.type()),
        "work on its lanes, as in `a +4u64 b`, or use an intrinsic");
  }
}
