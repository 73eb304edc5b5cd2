package org.loops.dsl.plain;

import static org.loops.dsl.plain.Operands.bits;

import java.util.ArrayList;
import java.util.List;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.x86.isa.Flag;
import org.loops.dsl.x86.isa.Instruction;
import org.loops.dsl.x86.isa.Port;

/**
 * Splits an intrinsic, a primitive or a call. Its arguments are computed before it, and a result
 * that it cannot deliver goes through a register.
 */
final class Operations {
  /** A result on its way. */
  private record Delivery(Place target, Place.Var register) {}

  private final Steps steps;
  private final List<Delivery> deliveries = new ArrayList<>();

  Operations(Steps steps) {
    this.steps = steps;
  }

  /** Whether an instruction can write that result there. */
  static boolean takesResult(Place target, Port port) {
    return port.isBool() || !Operands.isInMemory(target) || bits(target) == port.bits();
  }

  void intrinsic(Statement.Operation operation, Operator.Intrinsic intrinsic) {
    Instruction row = intrinsic.instruction();
    List<Expr> inputs = new ArrayList<>(operation.inputs());
    for (int at = 0; at < inputs.size(); at++) {
      Port port = row.inputs().get(at);
      if (port instanceof Port.Address) {
        inputs.set(at, Accesses.address(inputs.get(at), port.bits(), steps));
      } else if (!port.isBool()) {
        Expr operand = asItIs(inputs.get(at), port.bits());
        inputs.set(at, isFixed(row, port, operand) ? steps.hold("operand", operand) : operand);
      }
    }
    List<Place> targets = new ArrayList<>();
    for (int at = 0; at < row.outputs().size(); at++) {
      Port port = row.outputs().get(at);
      Place target = operation.targets().get(at);
      int tied = row.inputTiedTo(at);
      if (tied >= 0 && Operands.isInMemory(target)) {
        target = inPlace(target, (Place) Operands.stripped(inputs.get(tied), port.bits()));
      } else if (tied >= 0 && Operands.isRegister(inputs.get(tied), port.bits())) {
        inputs.set(tied, spare(inputs.get(tied), target));
      } else if (isFixed(row, port, target)) {
        target = through(target, target.type());
      } else if (Operands.isInMemory(target)) {
        target = inMemory(target, Type.Word.of(intrinsic.widenedTo().orElse(port.bits())));
      }
      targets.add(target);
    }
    // The bools come last, since computing a word may overwrite the flags.
    for (int at = 0; at < inputs.size(); at++) {
      if (row.inputs().get(at) instanceof Port.Tested) {
        inputs.set(at, Conditions.inFlags(inputs.get(at), steps));
      } else if (row.inputs().get(at).equals(new Port.InFlag(Flag.CF))) {
        inputs.set(at, Conditions.inCarry(inputs.get(at), steps));
      }
    }
    add(operation, targets, inputs);
  }

  private boolean isFixed(Instruction row, Port port, Expr operand) {
    return steps.meets(Obstacles.Kind.FIXED_REGISTER)
        && row.registerOf(port).isPresent()
        && Operands.isRegister(operand);
  }

  void primitive(Statement.Operation operation, Operator.Primitive primitive) {
    List<Place> targets = operation.targets();
    List<Expr> inputs = operation.inputs();
    Type.Word word = Type.Word.of(primitive.bits());
    switch (primitive.kind()) {
      case ADD_WITH_CARRY, SUBTRACT_WITH_BORROW -> {
        Expr right = steps.operand(inputs.get(1), word.bits());
        Expr left = spare(Values.as(word, inputs.get(0)), targets.get(1));
        boolean carries = !inputs.get(2).equals(new Expr.Truth(false));
        Expr carry = carries ? Conditions.inCarry(inputs.get(2), steps) : inputs.get(2);
        add(
            operation,
            List.of(targets.get(0), inRegister(targets.get(1), word)),
            List.of(left, right, carry));
      }
      case WIDE_MULTIPLY -> {
        Expr right = steps.stored(inputs.get(1), word.bits());
        Expr left = steps.pinned("factor", Values.as(word, inputs.get(0)));
        add(operation, through(targets, word), List.of(left, right));
      }
      case SET0, SWAP, PROTECT -> {
        List<Expr> operands = inputs.stream().map(this::inRegister).toList();
        boolean inMmx = operands.stream().anyMatch(Operands::isMmx);
        add(
            operation,
            inMmx ? targets : targets.stream().map(each -> inRegister(each, word)).toList(),
            operands);
      }
      default -> add(operation, reachable(targets), inputs.stream().map(this::reachable).toList());
    }
  }

  /**
   * jasminc passes only whole variables to a function that stays one, and takes only those back.
   */
  void call(Statement.Call call, Function callee) {
    boolean stays = callee.kind() != Function.Kind.INLINE && !call.site().has("inline");
    List<Expr> inputs = new ArrayList<>();
    for (Expr input : call.inputs()) {
      Variable parameter = callee.parameters().get(inputs.size());
      inputs.add(stays ? argument(input, parameter) : inlinedArgument(input, parameter, callee));
    }
    List<Place> targets = new ArrayList<>();
    for (Place target : call.targets()) {
      Function.Result result = callee.results().get(targets.size());
      boolean direct =
          stays
              ? !needsCopy(target, result.value().variable())
              : !(target.type() instanceof Type.Word)
                  || !steps.meets(Obstacles.Kind.NO_INSTRUCTION)
                  || Addressing.reaches(target);
      targets.add(direct ? target : through(target, result.type()));
    }
    steps.add(
        new Statement.Call(List.copyOf(targets), call.callee(), List.copyOf(inputs), call.site()));
    deliver();
  }

  private Expr argument(Expr input, Variable parameter) {
    if (input.type() instanceof Type.Bool) {
      return Conditions.inFlags(input, steps);
    }
    if (!needsCopy(input, parameter)) {
      return reachable(input);
    }
    Place.Var copy = parameter.copy().at(steps.site().span());
    copy(copy, input);
    return copy;
  }

  private Expr inlinedArgument(Expr input, Variable parameter, Function callee) {
    if (!steps.meets(Obstacles.Kind.NO_INSTRUCTION)) {
      return input;
    }
    if (!(input.type() instanceof Type.Word) || parameter.storage() == Storage.INLINE) {
      return reachable(input);
    }
    boolean isLent =
        Operands.isRegister(input) && Statement.written(callee.body()).contains(parameter);
    return isLent ? steps.hold(parameter.name(), input) : asItIs(input, bits(input));
  }

  /** Whether a value cannot itself stand for that variable of the callee. */
  private boolean needsCopy(Expr value, Variable counterpart) {
    if (value instanceof Place.Var whole
        && whole.variable().storage() == counterpart.storage()
        && whole.variable().isMmx() == counterpart.isMmx()) {
      return steps.meets(Obstacles.Kind.FIXED_REGISTER)
          && !counterpart.isRegisterArray()
          && !(value.type() instanceof Type.Bool);
    }
    return value.type() instanceof Type.Word && !(value instanceof Place.Discard);
  }

  /** An operand of an intrinsic stays in its kind of place, since that chooses the instruction. */
  private Expr asItIs(Expr value, int bits) {
    Expr inner = Operands.stripped(value, bits);
    if (Values.isStatic(value) || (inner instanceof Place && !Operands.isInMemory(inner))) {
      return value;
    }
    return steps.stored(value, bits);
  }

  private Expr inRegister(Expr value) {
    return value.type() instanceof Type.Word word && !Operands.isMmx(value)
        ? steps.register(value, word.bits())
        : reachable(value);
  }

  /** An operand in a register that the instruction may overwrite with the target's new value. */
  private Expr spare(Expr operand, Place target) {
    if (Operands.isSame(operand, target) && Operands.isRegister(target)) {
      return operand;
    }
    return steps.hold("operand", operand);
  }

  private Expr reachable(Expr value) {
    return value instanceof Place place && steps.meets(Obstacles.Kind.NO_INSTRUCTION)
        ? Accesses.read(place, steps)
        : value;
  }

  private List<Place> reachable(List<Place> targets) {
    return targets.stream().map(target -> (Place) reachable(target)).toList();
  }

  /** A target that is also the operand, which has been made reachable. */
  private Place inPlace(Place target, Place operand) {
    if (target instanceof Place.Part part
        && operand instanceof Place.Part reached
        && !reached.variable().equals(part.variable())) {
      deliveries.add(
          new Delivery(part.variable().at(part.span()), reached.variable().at(part.span())));
    }
    return operand;
  }

  private Place inMemory(Place target, Type.Word result) {
    return bits(target) == result.bits()
        ? inPlace(target, Accesses.read(target, steps))
        : through(target, result);
  }

  /** Once one result has to wait, so do the later ones: its address may name their old values. */
  private Place inRegister(Place target, Type.Word type) {
    boolean waits = Operands.isInMemory(target) || Operands.isMmx(target) || !deliveries.isEmpty();
    return waits && target.type() instanceof Type.Word ? through(target, type) : target;
  }

  private List<Place> through(List<Place> targets, Type type) {
    return targets.stream().map(target -> through(target, type)).toList();
  }

  private Place through(Place target, Type type) {
    if (target instanceof Place.Discard) {
      return target;
    }
    Place.Var register =
        steps.variable("result", type, type instanceof Type.Array ? Storage.REG_PTR : Storage.REG);
    deliveries.add(new Delivery(target, register));
    return register;
  }

  private void add(Statement.Operation operation, List<Place> targets, List<Expr> inputs) {
    steps.add(
        new Statement.Operation(
            List.copyOf(targets), operation.operator(), List.copyOf(inputs), operation.site()));
    deliver();
  }

  private void deliver() {
    deliveries.forEach(each -> copy(each.target(), each.register()));
  }

  private void copy(Place target, Expr value) {
    if (target.type() instanceof Type.Word) {
      steps.assign(target, value);
    } else {
      steps.set(target, value);
    }
  }
}
