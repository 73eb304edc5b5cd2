package org.loops.dsl.interpreter;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Meaning;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.ir.Arithmetic;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;

/** One run of an intrinsic, by its row in the table, or of a primitive. */
final class OperationRunner {
  private static final RuntimeValue FALSE = new RuntimeValue.Truth(false);
  private static final RuntimeValue TRUE = new RuntimeValue.Truth(true);

  private final CallFrame activation;
  private final Statement.Operation operation;

  OperationRunner(CallFrame activation, Statement.Operation operation) {
    this.activation = activation;
    this.operation = operation;
  }

  void run() {
    if (operation.operator() instanceof Operator.Intrinsic intrinsic) {
      run(intrinsic.instruction());
    } else if (!operation.is(Operator.Kind.UNSPILL)) {
      List<RuntimeValue> results = results((Operator.Primitive) operation.operator());
      activation.store().write(operation.targets(), results);
    }
  }

  private void run(Instruction row) {
    List<BigInteger> inputs = new ArrayList<>();
    for (int index = 0; index < row.inputs().size(); index++) {
      inputs.add(word(index, row.inputs().get(index).bits()));
    }
    List<Optional<BigInteger>> outputs;
    try {
      outputs = row.meaning().apply(inputs);
    } catch (Meaning.Fault fault) {
      String message = "the processor traps on this `#%s`: %s".formatted(row, fault.getMessage());
      throw activation.stop(Code.OVERFLOW, message);
    }
    for (int index = 0; index < outputs.size(); index++) {
      Place target = operation.targets().get(index);
      Optional<BigInteger> output = outputs.get(index);
      if (output.isEmpty()) {
        activation.store().erase(target);
      } else if (target.type() instanceof Type.Bool) {
        activation.store().write(target, new RuntimeValue.Truth(output.get().testBit(0)));
      } else {
        activation.store().write(target, new RuntimeValue.Numeric(output.get()));
      }
    }
  }

  private List<RuntimeValue> results(Operator.Primitive primitive) {
    int bits = primitive.bits();
    return switch (primitive.kind()) {
      case ADD_WITH_CARRY -> carried(word(0, bits).add(word(1, bits)).add(word(2, 1)), bits);
      case SUBTRACT_WITH_BORROW ->
          carried(word(0, bits).subtract(word(1, bits)).subtract(word(2, 1)), bits);
      case WIDE_MULTIPLY -> {
        BigInteger product = word(0, bits).multiply(word(1, bits));
        yield List.of(cut(product.shiftRight(bits), bits), cut(product, bits));
      }
      case SET0 ->
          bits > Long.SIZE
              ? List.of(RuntimeValue.of(0))
              : List.of(FALSE, FALSE, FALSE, TRUE, TRUE, RuntimeValue.of(0));
      case SWAP -> List.of(input(1), input(0));
      case COPY -> List.of(complete((Bytes) input(0)));
      case SPILL, UNSPILL, DECLASSIFY -> List.of();
      case RANDOMBYTES ->
          List.of(
              activation
                  .interpreter()
                  .randomBytes(((Bytes) input(0)).length(), activation.site().span()));
      case INIT_MSF -> List.of(RuntimeValue.of(0));
      case UPDATE_MSF -> List.of(word(0, 1).testBit(0) ? input(1) : RuntimeValue.of(-1));
      case MOV_MSF, PROTECT_PTR -> List.of(input(0));
      case PROTECT ->
          List.of(cut(word(0, bits).or(Arithmetic.signed(word(1, Long.SIZE), Long.SIZE)), bits));
    };
  }

  /** The bit above the word is the carry, and in two's complement also the borrow. */
  private static List<RuntimeValue> carried(BigInteger exact, int bits) {
    return List.of(new RuntimeValue.Truth(exact.testBit(bits)), cut(exact, bits));
  }

  private static RuntimeValue cut(BigInteger number, int bits) {
    return new RuntimeValue.Numeric(Arithmetic.unsigned(number, bits));
  }

  private Bytes complete(Bytes array) {
    activation.interpreter().spendOnBytes(array.length(), activation.site().span());
    for (int at = 0; at < array.length(); at++) {
      if (array.get(at).isEmpty()) {
        throw activation.stop(Code.NO_VALUE, "`#copy` reads byte " + at + ", which has no value");
      }
    }
    return array;
  }

  private RuntimeValue input(int index) {
    return activation.expressions().value(operation.inputs().get(index));
  }

  /** The low bits of a word, or a bool as 0 or 1. */
  private BigInteger word(int index, int bits) {
    RuntimeValue value = input(index);
    return value instanceof RuntimeValue.Truth truth
        ? BigInteger.valueOf(truth.value() ? 1 : 0)
        : Arithmetic.unsigned(((RuntimeValue.Numeric) value).value(), bits);
  }
}
