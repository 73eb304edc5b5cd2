package org.loops.dsl.arm.select;

import static org.loops.dsl.arm.select.LastStep.number;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.arm.isa.ArmOperation;
import org.loops.dsl.arm.isa.Layout;
import org.loops.dsl.arm.isa.Shift;
import org.loops.dsl.backend.select.SingleUses;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Value;

/**
 * Drops a copy, a shift or a mask whose value has one reader, where that reader can do its work
 * too. So {@code t = x << 3; y += t} becomes an {@code add} with a shifted operand, and shifts and
 * masks become {@code ubfx}, {@code sbfx} and {@code bfi}. What is dropped reads one register, so
 * no more values are live than before. An intrinsic stays the instruction that it names.
 */
public final class Fusion {
  /** So many instructions may wait for their readers, which keeps the pass linear. */
  private static final int MOST_WAITING = 64;

  private final SingleUses singleUses;

  /**
   * For a value with one reader, the instruction that has made it from a word that is still there.
   */
  private final Map<Operand, MachineInstruction> makers = new LinkedHashMap<>();

  /** The bits that a value may have set, where some are known to be clear. */
  private final Map<Operand, Integer> ones = new HashMap<>();

  private final Set<MachineInstruction> dropped = Sets.newIdentityHashSet();

  private Fusion(SingleUses singleUses) {
    this.singleUses = singleUses;
  }

  public static MachineProgram run(MachineProgram program) {
    return program.map(
        function -> {
          SingleUses singleUses = new SingleUses(function);
          return function.mapCode((code, block) -> new Fusion(singleUses).run(code));
        });
  }

  private List<MachineInstruction> run(List<MachineInstruction> code) {
    List<MachineInstruction> out = new ArrayList<>();
    for (MachineInstruction original : code) {
      MachineInstruction instruction =
          original.opcode() instanceof Opcode.Native
              ? fused(original.mapRegisters(this::uncopied))
              : original;
      note(instruction);
      out.add(instruction);
    }
    out.removeIf(dropped::contains);
    return out;
  }

  private void note(MachineInstruction instruction) {
    List<Operand> outputs = instruction.outputs();
    Optional<LastStep> step = LastStep.of(instruction);
    Optional<Integer> mask = step.map(this::onesOf);
    outputs.forEach(ones::remove);
    mask.ifPresent(bits -> ones.put(outputs.get(0), bits));
    // A copy may be there to get a value out of the way of a call.
    makers
        .values()
        .removeIf(maker -> instruction.isCall() || outputs.contains(maker.inputs().get(0)));
    boolean canWait =
        instruction.opcode() instanceof Opcode.Copy
            || step.filter(each -> ShiftedMask.of(each).isPresent() || shiftOf(each).isPresent())
                .isPresent();
    if (canWait && singleUses.contains(outputs.get(0))) {
      makers.put(outputs.get(0), instruction);
    }
    if (makers.size() > MOST_WAITING) {
      makers.remove(makers.keySet().iterator().next());
    }
  }

  private Operand uncopied(Operand operand) {
    MachineInstruction maker = makers.get(operand);
    if (maker == null || !(maker.opcode() instanceof Opcode.Copy)) {
      return operand;
    }
    dropped.add(maker);
    return maker.inputs().get(0);
  }

  private MachineInstruction fused(MachineInstruction instruction) {
    return LastStep.of(instruction)
        .flatMap(
            step ->
                extraction(step)
                    .or(() -> signedExtraction(step))
                    .or(() -> insertion(step, instruction.outputs().get(0)))
                    .or(() -> shiftedOperand(step)))
        .map(
            step ->
                MachineInstruction.of(
                    step.variant().row(), instruction.outputs(), step.inputs(), instruction.site()))
        .orElse(instruction);
  }

  private Optional<LastStep> maker(Operand value) {
    return Optional.ofNullable(makers.get(value)).flatMap(LastStep::of);
  }

  /** The step, which does the work of the makers of these values. */
  private LastStep instead(LastStep step, List<Operand> values) {
    values.forEach(value -> dropped.add(makers.get(value)));
    return step;
  }

  /** The same field, of the word that its own word is a field of. */
  private Optional<ShiftedMask> earlier(ShiftedMask field) {
    return maker(field.word()).flatMap(ShiftedMask::of).flatMap(field::within);
  }

  private Optional<LastStep> extraction(LastStep step) {
    return ShiftedMask.of(step)
        .flatMap(this::earlier)
        .flatMap(ShiftedMask::step)
        .map(one -> instead(one, step.inputs().subList(0, 1)));
  }

  private Optional<LastStep> signedExtraction(LastStep step) {
    if (shiftOf(step).orElse(null) != Shift.ASR) {
      return Optional.empty();
    }
    int right = countOf(step);
    return maker(step.inputs().get(0))
        .filter(
            left ->
                shiftOf(left).orElse(null) == Shift.LSL
                    && countOf(left) <= right
                    && right < Integer.SIZE)
        .map(
            left ->
                LastStep.of(
                    ArmOperation.SBFX,
                    left.inputs().get(0),
                    number(right - countOf(left)),
                    number(Integer.SIZE - right)))
        .map(one -> instead(one, step.inputs().subList(0, 1)));
  }

  /** An or of the low bits of a word into zeros of another, which is then needed no more. */
  private Optional<LastStep> insertion(LastStep step, Operand result) {
    boolean isShifted = step.variant().equals(ArmOperation.ORR.plain().shifted(Shift.LSL));
    if (!isShifted && !step.variant().equals(ArmOperation.ORR.plain())) {
      return Optional.empty();
    }
    int count = isShifted ? countOf(step) : 0;
    for (int side : isShifted ? List.of(1) : List.of(1, 0)) {
      Operand rest = step.inputs().get(1 - side);
      List<Operand> between = new ArrayList<>();
      ShiftedMask field = new ShiftedMask(step.inputs().get(side), 0, Integer.SIZE - count, count);
      while (earlier(field).isPresent()) {
        between.add(field.word());
        field = earlier(field).get();
      }
      if (field.from() == 0
          && field.to() + field.width() < Integer.SIZE
          && (field.mask() & onesOf(rest)) == 0
          && rest instanceof Value value
          && (singleUses.contains(value) || value.isLifeOfSameAs(result))) {
        LastStep insert =
            LastStep.of(
                ArmOperation.BFI, rest, field.word(), number(field.to()), number(field.width()));
        return Optional.of(instead(insert, between));
      }
    }
    return Optional.empty();
  }

  private Optional<LastStep> shiftedOperand(LastStep step) {
    ArmOperation operation = step.variant().operation();
    if (!step.isPlain() || !operation.takesShift() || operation.layout() == Layout.WITH_CARRY) {
      return Optional.empty();
    }
    Optional<LastStep> mirrored =
        (operation.isCommutative() || operation == ArmOperation.SUB)
                && step.inputs().get(1) instanceof Value
            ? Optional.of(
                new LastStep(
                    (operation == ArmOperation.SUB ? ArmOperation.RSB : operation).plain(),
                    Lists.reverse(step.inputs())))
            : Optional.empty();
    return withLastShifted(step).or(() -> mirrored.flatMap(this::withLastShifted));
  }

  private Optional<LastStep> withLastShifted(LastStep step) {
    List<Operand> inputs = new ArrayList<>(step.inputs());
    Operand last = inputs.remove(inputs.size() - 1);
    Optional<Shift> shift = maker(last).flatMap(Fusion::shiftOf);
    return shift.map(
        how -> {
          inputs.addAll(makers.get(last).inputs());
          return instead(new LastStep(step.variant().shifted(how), inputs), List.of(last));
        });
  }

  /** Of a shift by a constant. */
  private static Optional<Shift> shiftOf(LastStep step) {
    return step.isPlain()
            && step.variant().operation().layout() == Layout.SHIFT
            && step.inputs().get(1) instanceof Operand.Immediate
        ? Optional.of(Shift.valueOf(step.variant().operation().name()))
        : Optional.empty();
  }

  private static int countOf(LastStep step) {
    return (int) ((Operand.Immediate) Iterables.getLast(step.inputs())).value();
  }

  private int onesOf(Operand operand) {
    return operand instanceof Operand.Immediate known
        ? (int) known.value()
        : ones.getOrDefault(operand, -1);
  }

  private int onesOf(LastStep step) {
    List<Operand> inputs = step.inputs();
    Optional<ShiftedMask> field = ShiftedMask.of(step);
    if (field.isPresent()) {
      return onesOf(inputs.get(0)) >>> field.get().from() << field.get().to() & field.get().mask();
    }
    if (step.variant().equals(ArmOperation.ORR.plain().shifted(Shift.LSL))) {
      return onesOf(inputs.get(0)) | onesOf(inputs.get(1)) << countOf(step);
    }
    if (!step.isPlain()) {
      return -1;
    }
    return switch (step.variant().operation()) {
      case MOV -> onesOf(inputs.get(0));
      case ORR -> onesOf(inputs.get(0)) | onesOf(inputs.get(1));
      case BFI ->
          onesOf(inputs.get(0))
              | new ShiftedMask(inputs.get(1), 0, countOf(step), onesOf(inputs.get(2))).mask();
      case LDRB -> 0xff;
      case LDRH -> 0xffff;
      default -> -1;
    };
  }
}
