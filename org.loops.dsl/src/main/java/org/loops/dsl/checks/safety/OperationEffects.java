package org.loops.dsl.checks.safety;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Port;
import org.loops.dsl.checks.safety.domain.AbstractArray;
import org.loops.dsl.checks.safety.domain.AbstractState;
import org.loops.dsl.checks.safety.domain.AbstractValue;
import org.loops.dsl.checks.safety.domain.Facts;
import org.loops.dsl.checks.safety.domain.Formula;
import org.loops.dsl.checks.safety.domain.Initialised;
import org.loops.dsl.checks.safety.domain.Interval;
import org.loops.dsl.checks.safety.domain.LinearForm;
import org.loops.dsl.checks.safety.domain.Modular;
import org.loops.dsl.ir.AlignedAccesses;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;

/** Runs an intrinsic or a primitive on one path. */
final class OperationEffects {
  private final Exploration exploration;
  private final ExpressionEffects expressions;
  private final PlaceAccess places;
  private final InstructionEffects instructions;

  OperationEffects(Exploration exploration, ExpressionEffects expressions) {
    this.exploration = exploration;
    this.expressions = expressions;
    this.places = expressions.places;
    this.instructions = new InstructionEffects(exploration);
  }

  /** A conditional move splits the path, so that each side keeps what the condition says. */
  List<AbstractState> run(Statement.Operation operation, AbstractState path) {
    if (operation.operator() instanceof Operator.Intrinsic intrinsic) {
      return run(operation, intrinsic.instruction(), path);
    }
    if (operation.is(Operator.Kind.COPY)) {
      places.fill(operation.targets().get(0), copied(operation.inputs().get(0), path), path);
    } else if (!operation.is(Operator.Kind.UNSPILL)) {
      Operator.Primitive primitive = (Operator.Primitive) operation.operator();
      places.write(operation.targets(), results(primitive, operation, path), path);
    }
    return List.of(path);
  }

  /** Gives the target each value on a path of its own. */
  List<AbstractState> assign(
      Place target, List<ExpressionEffects.Outcome> outcomes, AbstractState path) {
    List<AbstractState> paths = new ArrayList<>();
    for (ExpressionEffects.Outcome outcome : outcomes) {
      AbstractState side = outcomes.size() == 1 ? path : path.fork(outcome.facts());
      places.write(target, outcome.value(), side);
      paths.add(side);
    }
    return paths;
  }

  private List<AbstractState> run(
      Statement.Operation operation, Instruction row, AbstractState path) {
    List<AbstractValue> inputs = new ArrayList<>();
    for (Expr input : AlignedAccesses.spelledOut(operation).inputs()) {
      inputs.add(
          expressions.valueAt(Type.Word.of(row.inputs().get(inputs.size()).bits()), input, path));
    }
    if (row.family().equals("CLFLUSH")) {
      // Unlike a prefetch, it faults where a load of a byte would.
      places.addresses.touch(
          operation.inputs().get(0),
          (LinearForm) inputs.get(0),
          1,
          1,
          operation.site().span(),
          path);
    }
    if (!inputs.isEmpty() && row.inputs().get(0) instanceof Port.Tested) {
      Place target = operation.targets().get(0);
      boolean moves = inputs.size() > 1;
      return assign(
          target,
          expressions.outcomes(
              (Formula) inputs.get(0),
              moves
                  ? stored(inputs.get(1), row.outputs().get(0).bits(), target, path)
                  : LinearForm.of(1),
              moves
                  ? stored(inputs.get(2), row.outputs().get(0).bits(), target, path)
                  : LinearForm.ZERO,
              path),
          path);
    }
    List<Optional<AbstractValue>> outputs = instructions.apply(row, inputs, path);
    for (int index = 0; index < outputs.size(); index++) {
      Place target = operation.targets().get(index);
      int bits = row.outputs().get(index).bits();
      if (outputs.get(index).isPresent()) {
        places.write(target, stored(outputs.get(index).get(), bits, target, path), path);
      } else if (target instanceof Place.Var flag) {
        path.erase(flag.variable());
      }
    }
    return List.of(path);
  }

  /** A result of so many bits, as a target gets it that may be wider. */
  private AbstractValue stored(AbstractValue result, int bits, Place target, AbstractState path) {
    return result instanceof LinearForm word && !(target instanceof Place.Discard)
        ? expressions.widened(word, Type.Word.of(bits), target.type(), path)
        : result;
  }

  private List<AbstractValue> results(
      Operator.Primitive primitive, Statement.Operation operation, AbstractState path) {
    int bits = primitive.bits();
    List<AbstractValue> inputs = new ArrayList<>();
    for (Expr input : operation.inputs()) {
      boolean isWord = input.type() instanceof Type.Word own && own.bits() < bits;
      inputs.add(expressions.valueAt(isWord ? Type.Word.of(bits) : input.type(), input, path));
    }
    List<? extends AbstractValue> results =
        switch (primitive.kind()) {
          case ADD_WITH_CARRY -> carried(inputs, false, bits, path.facts());
          case SUBTRACT_WITH_BORROW -> carried(inputs, true, bits, path.facts());
          case WIDE_MULTIPLY ->
              instructions.wideProduct(
                  (LinearForm) inputs.get(0), (LinearForm) inputs.get(1), bits, path.facts());
          case SET0 ->
              bits > Long.SIZE
                  ? List.of(LinearForm.ZERO)
                  : List.of(
                      Formula.Known.FALSE,
                      Formula.Known.FALSE,
                      Formula.Known.FALSE,
                      Formula.Known.TRUE,
                      Formula.Known.TRUE,
                      LinearForm.ZERO);
          case SWAP -> List.of(inputs.get(1), inputs.get(0));
          case COPY, SPILL, UNSPILL, DECLASSIFY -> List.of();
          case RANDOMBYTES ->
              List.of(
                  AbstractArray.arbitrary((Type.Array) operation.inputs().get(0).type())
                      .with(((AbstractArray) inputs.get(0)).placement()));
          case INIT_MSF -> List.of(LinearForm.ZERO);
          case UPDATE_MSF ->
              exploration.guards.assume(path.facts(), (Formula) inputs.get(0), false).isEmpty()
                  ? List.of(inputs.get(1))
                  : List.of(places.anything(exploration.pointer));
          case MOV_MSF, PROTECT_PTR -> List.of(inputs.get(0));
          case PROTECT ->
              inputs.get(1).equals(LinearForm.ZERO)
                  ? List.of(inputs.get(0))
                  : List.of(places.anything(Type.Word.of(bits)));
        };
    List<AbstractValue> stored = new ArrayList<>();
    for (Place target : operation.targets()) {
      stored.add(stored(results.get(stored.size()), widthOf(primitive), target, path));
    }
    return stored;
  }

  private static int widthOf(Operator.Primitive primitive) {
    return primitive.bits() == 0 ? Long.SIZE : primitive.bits();
  }

  private List<AbstractValue> carried(
      List<AbstractValue> inputs, boolean subtracts, int bits, Facts facts) {
    Modular modular = exploration.modular;
    LinearForm x = (LinearForm) inputs.get(0);
    LinearForm y = (LinearForm) inputs.get(1);
    LinearForm plain =
        subtracts ? modular.subtract(x, y, bits, facts) : modular.add(x, y, bits, facts);
    if (inputs.get(2).equals(Formula.Known.FALSE)) {
      return List.of(
          subtracts ? new Formula.Less(x, y, bits, false) : new Formula.Less(plain, x, bits, false),
          plain);
    }
    LinearForm carry = exploration.unknowns.data(Interval.of(0, 1));
    return List.of(
        exploration.unknowns.truth(),
        modular.shortened(subtracts ? plain.minus(carry) : plain.plus(carry), facts));
  }

  private AbstractArray copied(Expr source, AbstractState path) {
    AbstractArray array = (AbstractArray) expressions.value(source, path);
    int size = array.initialised().size();
    places.requireValues(array, LinearForm.ZERO, size, source, path);
    return array.with(Initialised.all(size));
  }
}
