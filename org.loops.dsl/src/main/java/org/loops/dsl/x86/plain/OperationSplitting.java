package org.loops.dsl.x86.plain;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Port;
import org.loops.dsl.arch.Register;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.plain.split.Operands;
import org.loops.dsl.plain.split.PendingResults;
import org.loops.dsl.x86.isa.X86Flag;

/**
 * Splits an intrinsic or a primitive. Its arguments are computed before it, and a result that it
 * cannot deliver goes through a register.
 */
record OperationSplitting(Statement.Operation operation, X86Steps steps, PendingResults results) {
  static void split(Statement.Operation operation, X86Steps steps) {
    OperationSplitting operations =
        new OperationSplitting(operation, steps, new PendingResults(steps));
    if (operation.operator() instanceof Operator.Intrinsic intrinsic) {
      operations.intrinsic(intrinsic);
    } else {
      operations.primitive((Operator.Primitive) operation.operator());
    }
  }

  private void intrinsic(Operator.Intrinsic intrinsic) {
    Instruction row = intrinsic.instruction();
    List<Expr> inputs = new ArrayList<>();
    row.inputs()
        .forEach(port -> inputs.add(word(operation.inputs().get(inputs.size()), port, row)));
    List<Place> targets = new ArrayList<>();
    for (Place target : operation.targets()) {
      Port port = row.outputs().get(targets.size());
      int tied = row.inputTiedTo(targets.size());
      if (tied >= 0 && Operands.isRegister(inputs.get(tied), port.bits())) {
        inputs.set(tied, spare(inputs.get(tied), target));
      }
      Type type =
          port.isBool() ? Type.BOOL : Type.Word.of(intrinsic.widenedTo().orElse(port.bits()));
      if (Operands.isInMemory(target) && type.equals(Operands.plain(target.type()))) {
        Expr shared = tied >= 0 ? Operands.stripped(inputs.get(tied), port.bits()) : target;
        targets.add(
            results.reached(target, tied >= 0 ? (Place) shared : Accesses.read(target, steps)));
      } else {
        targets.add(inRegister(target, type, row.registerOf(port).isPresent()));
      }
    }
    // The bools come last, since computing a word may overwrite the flags.
    for (int at = 0; at < inputs.size(); at++) {
      if (row.inputs().get(at) instanceof Port.Tested) {
        inputs.set(at, ConditionSplitting.inFlags(inputs.get(at), steps));
      } else if (row.inputs().get(at).equals(new Port.InFlag(X86Flag.CF))) {
        inputs.set(at, ConditionSplitting.inCarry(inputs.get(at), steps));
      }
    }
    add(targets, inputs);
  }

  /** An operand of an intrinsic stays in its kind of place, since that chooses the instruction. */
  private Expr word(Expr input, Port port, Instruction row) {
    if (port instanceof Port.Address) {
      return Accesses.address(input, port.bits(), steps);
    }
    if (port.isBool() || Values.isStatic(input)) {
      return input;
    }
    Expr inner = Operands.stripped(input, port.bits());
    if (!(inner instanceof Place) || Operands.isInMemory(inner)) {
      return steps.stored(input, port.bits());
    }
    Optional<Register> fixed = row.registerOf(port);
    if (fixed.isEmpty() || !steps.conflicts(inner)) {
      return input;
    }
    boolean isOverwritten =
        row.outputs().stream().anyMatch(out -> row.registerOf(out).equals(fixed));
    return isOverwritten
        ? steps.hold("operand", input)
        : steps.borrow((Place.Named) inner, port.bits(), operation.targets());
  }

  private void primitive(Operator.Primitive primitive) {
    List<Place> targets = operation.targets();
    List<Expr> inputs = operation.inputs();
    Type.Word word = Type.Word.of(primitive.bits());
    switch (primitive.kind()) {
      case ADD_WITH_CARRY, SUBTRACT_WITH_BORROW -> {
        Expr right = steps.operand(inputs.get(1), word.bits());
        Expr left = spare(Values.as(word, inputs.get(0)), targets.get(1));
        boolean carries = !inputs.get(2).equals(new Expr.Truth(false));
        Expr carry = carries ? ConditionSplitting.inCarry(inputs.get(2), steps) : inputs.get(2);
        add(
            List.of(targets.get(0), inRegister(targets.get(1), word, false)),
            List.of(left, right, carry));
      }
      case WIDE_MULTIPLY -> {
        Expr right = steps.stored(inputs.get(1), word.bits());
        Expr left = steps.pinned("factor", Values.as(word, inputs.get(0)));
        add(
            targets.stream().map(each -> results.waiting(each, word, Storage.REG)).toList(),
            List.of(left, right));
      }
      case SWAP -> steps.swap(operation);
      case SET0 ->
          add(targets.stream().map(each -> inRegister(each, each.type(), false)).toList(), inputs);
      case PROTECT -> {
        if (Operands.isMmx(inputs.get(0))) {
          steps.throughAddresses(operation);
        } else {
          Expr value = spare(Values.as(word, inputs.get(0)), targets.get(0));
          add(
              List.of(inRegister(targets.get(0), word, false)),
              List.of(value, steps.register(inputs.get(1), Long.SIZE)));
        }
      }
      default -> steps.throughAddresses(operation);
    }
  }

  /** An operand in a register that the instruction may overwrite with the target's new value. */
  private Expr spare(Expr operand, Place target) {
    return Operands.isSame(operand, target) && Operands.isRegister(target)
        ? operand
        : steps.hold("operand", operand);
  }

  private Place inRegister(Place target, Type type, boolean isFixed) {
    boolean waits =
        Operands.isInMemory(target)
            || (Operands.isMmx(target) && operation.operator() instanceof Operator.Primitive)
            || (isFixed && steps.conflicts(target));
    return waits
        ? results.waiting(target, type, Storage.REG)
        : results.direct(target, type, Storage.REG);
  }

  private void add(List<Place> targets, List<Expr> inputs) {
    steps.add(operation.with(targets, inputs));
    steps.giveBack();
    results.deliver();
  }
}
