package org.loops.dsl.x86.select;

import static org.loops.dsl.x86.select.Rows.row;

import java.math.BigInteger;
import java.util.List;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.backend.select.Builder;
import org.loops.dsl.backend.select.Results;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Value;

/** Does with SSE2 alone what later processors have one instruction for. */
record Lanes(Builder code, Words words) {
  /** Takes the moves of words into and out of a {@code u128} that bit segments are lowered to. */
  boolean select(Statement.Operation operation, Instruction row) {
    Results results = new Results(code);
    Value result = results.register(operation.targets().get(0), row.outputs().get(0).bits());
    List<Expr> inputs = operation.inputs();
    switch (row.family()) {
      case "VMOV" -> extend(result, inputs.get(0), row.inputs().get(0).bits());
      case "VPEXTR" ->
          extractHalf(result, words.register(inputs.get(0), 128), index(inputs.get(1)));
      case "VPINSR" ->
          insert(
              result,
              words.register(inputs.get(0), 128),
              inputs.get(1),
              row.inputs().get(1).bits(),
              index(inputs.get(2)));
      default -> {
        return false;
      }
    }
    results.store();
    return true;
  }

  /** The products of 32-bit lanes, by 64-bit products of the even lanes and of the odd ones. */
  void multiply(Value result, Value left, Value right) {
    Operand half = new Operand.Immediate(32);
    Value odd =
        apply("VPMULU_128", apply("VPSRL_2u64", left, half), apply("VPSRL_2u64", right, half));
    Value even =
        apply("VPSRL_2u64", apply("VPSLL_2u64", apply("VPMULU_128", left, right), half), half);
    code.emit(row(code, "VPOR_128"), result, even, apply("VPSLL_2u64", odd, half));
  }

  private void extractHalf(Value result, Value vector, int index) {
    code.emit(
        row(code, "MOVV_64"), result, index == 0 ? vector : apply("VPUNPCKH_2u64", vector, vector));
  }

  private void insert(Value result, Value vector, Expr word, int bits, int index) {
    Value lane = code.temporary(128);
    extend(lane, word, bits);
    if (bits == 64 && index == 1) {
      code.emit(row(code, "VPUNPCKL_2u64"), result, vector, lane);
      return;
    }
    Value placed = apply("VPSLLDQ_128", lane, new Operand.Immediate(index * bits / 8));
    BigInteger others = Type.Word.of(bits).max().shiftLeft(index * bits).not();
    // A literal is aligned, as the SSE encoding needs it.
    Operand mask = words.operand(new Expr.Constant(others, Type.Word.U128), 128);
    code.emit(row(code, "VPOR_128"), result, apply("VPAND_128", vector, mask), placed);
  }

  private Value apply(String name, Operand left, Operand right) {
    Value result = code.temporary(128);
    code.emit(row(code, name), result, left, right);
    return result;
  }

  private void extend(Value result, Expr word, int bits) {
    words.vectors.extend(
        result, words.moves.withoutImmediate(words.source(word, bits), bits), bits);
  }

  private static int index(Expr constant) {
    return ((Expr.Constant) constant).value().intValue();
  }
}
