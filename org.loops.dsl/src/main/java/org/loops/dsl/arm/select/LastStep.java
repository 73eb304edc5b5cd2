package org.loops.dsl.arm.select;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.loops.dsl.arch.Condition;
import org.loops.dsl.arm.isa.ArmOperation;
import org.loops.dsl.arm.isa.Variant;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Value;

/** The last instruction of a computation, which has yet to be given its result. */
record LastStep(Variant variant, List<Operand> inputs) {
  static LastStep of(ArmOperation operation, Operand... inputs) {
    return new LastStep(operation.plain(), List.of(inputs));
  }

  /** Of an instruction with one result that the compiler has chosen. */
  static Optional<LastStep> of(MachineInstruction instruction) {
    return instruction.opcode() instanceof Opcode.Native known
            && !known.isIntrinsic()
            && instruction.outputs().size() == 1
            && instruction.outputs().get(0) instanceof Value
        ? Variant.of(known.row()).map(variant -> new LastStep(variant, instruction.inputs()))
        : Optional.empty();
  }

  /** Whether it has no suffix and no shifted operand. */
  boolean isPlain() {
    return variant.equals(variant.operation().plain());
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
