package org.loops.dsl.interpreter;

import java.util.ArrayList;
import java.util.List;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.ir.Arithmetic;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.OperatorTerms;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.term.Outcome;
import org.loops.dsl.term.Term;

/** One run of an intrinsic, by its row in the table, or of a primitive. */
final class OperationRunner {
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
    Outcome outcome = row.meaning().of(words());
    if (outcome.trap().isPresent()) {
      String cause =
          switch (outcome.trap().get()) {
            case DIVISION_BY_ZERO -> "division by zero";
            case QUOTIENT_OVERFLOW ->
                "the quotient does not fit in " + row.inputs().get(0).bits() + " bits";
          };
      throw activation.stop(
          Code.OVERFLOW, "the processor traps on this `#%s`: %s".formatted(row, cause));
    }
    for (int index = 0; index < outcome.results().size(); index++) {
      Place target = operation.targets().get(index);
      Outcome.Result result = outcome.results().get(index);
      if (result.defined().is(1)) {
        activation.store().write(target, value(result.value()));
      } else {
        activation.store().erase(target);
      }
    }
  }

  private List<RuntimeValue> results(Operator.Primitive primitive) {
    return switch (primitive.kind()) {
      case ADD_WITH_CARRY,
          SUBTRACT_WITH_BORROW,
          WIDE_MULTIPLY,
          SET0,
          INIT_MSF,
          UPDATE_MSF,
          MOV_MSF,
          PROTECT ->
          OperatorTerms.primitive(primitive, words()).stream().map(OperationRunner::value).toList();
      case SWAP -> List.of(input(1), input(0));
      case COPY -> List.of(complete((Bytes) input(0)));
      case SPILL, UNSPILL, DECLASSIFY -> List.of();
      case RANDOMBYTES ->
          List.of(
              activation
                  .interpreter()
                  .randomBytes(((Bytes) input(0)).length(), activation.site().span()));
      case PROTECT_PTR -> List.of(input(0));
    };
  }

  private static RuntimeValue value(Term constant) {
    return constant.bits() == 1
        ? new RuntimeValue.Truth(constant.is(1))
        : new RuntimeValue.Numeric(constant.value());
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

  private List<Term> words() {
    List<Term> words = new ArrayList<>();
    for (Expr input : operation.inputs()) {
      RuntimeValue value = input(words.size());
      words.add(
          value instanceof RuntimeValue.Truth truth
              ? Term.truth(truth.value())
              : Arithmetic.term(((RuntimeValue.Numeric) value).value(), input.type()));
    }
    return words;
  }
}
