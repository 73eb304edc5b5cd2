package org.loops.dsl.arm.select;

import java.util.List;
import java.util.stream.Stream;
import org.loops.dsl.arch.Condition;
import org.loops.dsl.arm.isa.ArmOperation;
import org.loops.dsl.arm.isa.Variant;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Value;

/** The last instruction of a computation, which has yet to be given its result. */
record LastStep(Variant variant, List<Operand> inputs) {
  static LastStep of(ArmOperation operation, Operand... inputs) {
    return new LastStep(operation.plain(), List.of(inputs));
  }

  static Operand number(int value) {
    return new Operand.Immediate(value);
  }

  boolean isCopy() {
    return variant.equals(ArmOperation.MOV.plain()) && inputs.get(0) instanceof Value;
  }

  /** Whether it can write a register that it does not read. */
  boolean isUntied() {
    return variant.row().inputTiedTo(0) < 0;
  }

  /** The same if the condition holds, and else the other word. */
  LastStep onlyIf(Condition condition, Operand otherwise) {
    return new LastStep(
        variant.conditional(),
        Stream.concat(inputs.stream(), Stream.of(new Operand.Test(condition), otherwise)).toList());
  }
}
