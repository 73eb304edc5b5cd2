package org.loops.dsl.arm.select;

import static org.loops.dsl.arm.select.LastStep.number;

import com.google.common.collect.Iterables;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.arm.isa.Addend;
import org.loops.dsl.arm.isa.ArmKind;
import org.loops.dsl.arm.isa.ArmOperation;
import org.loops.dsl.arm.isa.Shift;
import org.loops.dsl.arm.isa.Variant;
import org.loops.dsl.backend.select.Builder;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Value;

/** Operations with a constant, in as few instructions and registers as that allows. */
record ArmConstants(Builder code, ArmWords words) {
  /** Whether the last operand of the row can be this constant. */
  static boolean takes(Variant variant, int constant) {
    return Iterables.getLast(variant.row().forms().get(0).operands()).stream()
        .anyMatch(
            kind -> kind.holds(BigInteger.valueOf(Integer.toUnsignedLong(constant)), Integer.SIZE));
  }

  /** Only the low bits of the register count. */
  LastStep load(int constant, int bits) {
    if (takes(ArmOperation.MOV.plain(), constant) || bits < Integer.SIZE) {
      return LastStep.of(ArmOperation.MOV, number(constant & -1 >>> -bits));
    }
    if (takes(ArmOperation.MVN.plain(), ~constant)) {
      return LastStep.of(ArmOperation.MVN, number(~constant));
    }
    Value low = code.temporary(Integer.SIZE);
    words.emit(low, load(constant, Short.SIZE));
    return LastStep.of(ArmOperation.MOVT, low, number((short) (constant >> Short.SIZE)));
  }

  LastStep apply(Variant variant, Operand word, int constant) {
    return (variant.setsFlags()
            ? Optional.<LastStep>empty()
            : better(variant.operation(), word, constant))
        .orElseGet(
            () ->
                new LastStep(
                    variant,
                    List.of(
                        word,
                        takes(variant, constant)
                            ? number(constant)
                            : words.inRegister(number(constant), Integer.SIZE))));
  }

  private Optional<LastStep> better(ArmOperation operation, Operand word, int constant) {
    return switch (operation) {
      case ADD -> sum(word, constant);
      case SUB -> sum(word, -constant);
      case AND -> masked(word, constant);
      case MUL -> product(word, constant);
      case CMP ->
          ArmKind.isModifiedImmediate(constant) || !ArmKind.isModifiedImmediate(-constant)
              ? Optional.empty()
              : Optional.of(LastStep.of(ArmOperation.CMN, word, number(-constant)));
      default -> Optional.empty();
    };
  }

  private Optional<LastStep> sum(Operand word, int constant) {
    if (constant == 0) {
      return Optional.of(LastStep.of(ArmOperation.MOV, word));
    }
    List<Addend> parts = Addend.partsOf(constant);
    if (parts.size() > 2) {
      return Optional.empty();
    }
    Operand start = word;
    for (Addend part : parts.subList(0, parts.size() - 1)) {
      start = words.partial(LastStep.of(part.operation(), start, part.operand()));
    }
    Addend last = Iterables.getLast(parts);
    return Optional.of(LastStep.of(last.operation(), start, last.operand()));
  }

  private static Optional<LastStep> masked(Operand word, int mask) {
    if (mask == 0xff || mask == 0xffff) {
      ArmOperation extension = ArmOperation.extension(Integer.bitCount(mask), false);
      return Optional.of(LastStep.of(extension, word, number(0)));
    }
    if (ArmKind.isModifiedImmediate(mask)) {
      return Optional.empty();
    }
    if (ArmKind.isModifiedImmediate(~mask)) {
      return Optional.of(LastStep.of(ArmOperation.BIC, word, number(~mask)));
    }
    if (Integer.bitCount(mask + 1) == 1) {
      return Optional.of(
          LastStep.of(ArmOperation.UBFX, word, number(0), number(Integer.bitCount(mask))));
    }
    int low = Integer.numberOfTrailingZeros(~mask);
    return Integer.bitCount((~mask >>> low) + 1) == 1
        ? Optional.of(
            LastStep.of(ArmOperation.BFC, word, number(low), number(Integer.bitCount(~mask))))
        : Optional.empty();
  }

  private static Optional<LastStep> product(Operand word, int factor) {
    if (Integer.bitCount(factor) == 1) {
      Operand count = number(Integer.numberOfTrailingZeros(factor));
      return Optional.of(LastStep.of(ArmOperation.LSL, word, count));
    }
    int power = Integer.bitCount(factor - 1) == 1 ? factor - 1 : factor + 1;
    ArmOperation operation = power == factor - 1 ? ArmOperation.ADD : ArmOperation.RSB;
    return Integer.bitCount(power) == 1 && factor != 0
        ? Optional.of(
            new LastStep(
                operation.plain().shifted(Shift.LSL),
                List.of(word, word, number(Integer.numberOfTrailingZeros(power)))))
        : Optional.empty();
  }
}
