package org.loops.dsl.arm.finish;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arm.isa.Arm;
import org.loops.dsl.arm.isa.ArmFlag;
import org.loops.dsl.arm.isa.ArmOperation;
import org.loops.dsl.arm.isa.ArmRegister;
import org.loops.dsl.arm.isa.Variant;
import org.loops.dsl.backend.FlagLiveness;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;

/**
 * Most encodings of 16 bits set the flags, so an instruction that has one gets the suffix {@code S}
 * where those flags are dead. One that is followed by a comparison of its result with 0 gets the
 * suffix in place of that.
 */
public final class ShortEncodings {
  private static final Set<Flag> OF_RESULT = Set.of(ArmFlag.NF, ArmFlag.ZF);
  private static final Operand ZERO = new Operand.Immediate(0);

  private ShortEncodings() {}

  public static MachineProgram run(MachineProgram program) {
    return FlagLiveness.mapCode(program, Arm.TARGET, ShortEncodings::run);
  }

  private static List<MachineInstruction> run(
      List<MachineInstruction> code, Set<Flag> live, FlagLiveness flags) {
    List<MachineInstruction> out = new ArrayList<>();
    for (int index = code.size() - 1; index >= 0; index--) {
      MachineInstruction instruction = code.get(index);
      Optional<MachineInstruction> tested =
          index > 0 && OF_RESULT.containsAll(live) && testsResult(instruction, code.get(index - 1))
              ? withFlags(code.get(index - 1))
              : Optional.empty();
      if (tested.isPresent()) {
        instruction = tested.get();
        index--;
      } else {
        instruction =
            withFlags(instruction)
                .filter(
                    each ->
                        isShort(each) && Collections.disjoint(live, each.effects().flagsWritten()))
                .orElse(instruction);
      }
      out.add(instruction);
      flags.stepBack(instruction, live);
    }
    return Lists.reverse(out);
  }

  private static boolean testsResult(MachineInstruction test, MachineInstruction maker) {
    return test.opcode() instanceof Opcode.Native known
        && known.row().equals(ArmOperation.CMP.row())
        && test.inputs().get(1).equals(ZERO)
        && maker.outputs().equals(test.inputs().subList(0, 1));
  }

  /**
   * The same instruction with the suffix. A commutative one has its result as its first input, if
   * at all.
   */
  private static Optional<MachineInstruction> withFlags(MachineInstruction instruction) {
    if (!(instruction.opcode() instanceof Opcode.Native known)
        || instruction.inputs().contains(ArmFrames.SP)) {
      return Optional.empty();
    }
    List<Operand> inputs = new ArrayList<>(instruction.inputs());
    if (known.row().is(Instruction.Trait.COMMUTATIVE)
        && instruction.outputs().contains(inputs.get(1))) {
      Collections.swap(inputs, 0, 1);
    }
    return Variant.of(known.row())
        .filter(each -> !each.setsFlags() && !each.isConditional())
        .map(Variant::withFlags)
        .filter(Variant::exists)
        .map(
            each ->
                MachineInstruction.of(
                    each.row(), instruction.outputs(), inputs, instruction.site()))
        .filter(MachineInstruction::isEncodable);
  }

  /** Takes an instruction with the suffix. */
  private static boolean isShort(MachineInstruction instruction) {
    Variant variant = Variant.of(instruction.row()).orElseThrow();
    Operand result = Iterables.getLast(instruction.outputs());
    List<Operand> inputs = instruction.inputs();
    if (variant.shift().isPresent()
        || !ArmRegister.isLow(result)
        || inputs.stream()
            .anyMatch(each -> each instanceof Operand.Physical && !ArmRegister.isLow(each))) {
      return false;
    }
    boolean isInPlace = result.equals(inputs.get(0));
    if (inputs.get(Math.min(1, inputs.size() - 1)) instanceof Operand.Immediate known) {
      return switch (variant.operation()) {
        case ADD, SUB -> known.value() >>> (isInPlace ? Byte.SIZE : 3) == 0;
        case MOV -> known.value() >>> Byte.SIZE == 0;
        case RSB -> known.value() == 0;
        case LSL, LSR, ASR -> true;
        default -> false;
      };
    }
    return switch (variant.operation()) {
      case ADD -> !isInPlace;
      case SUB, MVN -> true;
      case MOV, RSB -> false;
      default -> isInPlace;
    };
  }
}
