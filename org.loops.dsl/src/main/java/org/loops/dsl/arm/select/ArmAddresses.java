package org.loops.dsl.arm.select;

import static org.loops.dsl.arm.select.LastStep.number;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.loops.dsl.arm.isa.Arm;
import org.loops.dsl.arm.isa.ArmOperation;
import org.loops.dsl.arm.isa.ArmRegister;
import org.loops.dsl.arm.isa.Shift;
import org.loops.dsl.arm.isa.Variant;
import org.loops.dsl.backend.select.Builder;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Sum;
import org.loops.dsl.machine.Operand;

/** An access takes a register with a displacement or with an index. All else is added up first. */
record ArmAddresses(Builder code, ArmWords words) {
  private static final int LEAST_DISPLACEMENT = -255;
  private static final int MOST_DISPLACEMENT = 0xfff;

  /** A relocation keeps what it adds to a symbol in sixteen bits. */
  private static final int REACH_OF_SYMBOL = 0x7f00;

  private record Part(Operand register, int factor) {}

  /** Those with a factor of 1 come first, and the stack pointer, which is no index, before all. */
  private record Parts(List<Part> parts, int offset) {
    Parts withoutLast() {
      return new Parts(parts.subList(0, parts.size() - 1), offset);
    }
  }

  Operand.Memory access(Sum<Object> sum) {
    Parts all = parts(sum);
    int offset = all.offset();
    boolean isNear = LEAST_DISPLACEMENT <= offset && offset <= MOST_DISPLACEMENT;
    if (all.parts().size() > 1 && (offset == 0 || !isNear)) {
      Part index = Iterables.getLast(all.parts());
      if (Arm.TARGET.addressModes().scales().contains((long) index.factor())) {
        Operand base = register(total(all.withoutLast()));
        return Operand.Memory.indexed(Optional.of(base), index.register(), index.factor(), 0);
      }
    }
    int near = isNear ? offset : offset & MOST_DISPLACEMENT;
    return Operand.Memory.at(register(total(new Parts(all.parts(), offset - near))), near);
  }

  LastStep value(Sum<Object> sum) {
    return total(parts(sum));
  }

  private Parts parts(Sum<Object> sum) {
    int offset = (int) sum.constant();
    List<Part> parts = new ArrayList<>();
    for (Map.Entry<Object, Long> term : sum.terms().entrySet()) {
      if (!(term.getKey() instanceof Variable variable)) {
        parts.add(new Part((Operand) term.getKey(), term.getValue().intValue()));
      } else if (variable.storage() == Storage.STACK) {
        parts.add(0, new Part(ArmRegister.SP.operand(), 1));
        offset += code.frame().offsets().get(variable);
      } else {
        int folded = 0 <= offset && offset < REACH_OF_SYMBOL ? offset : 0;
        Operand datum = code.data().at(variable, folded);
        parts.add(new Part(words.partial(LastStep.of(ArmOperation.ADR, datum)), 1));
        offset -= folded;
      }
    }
    parts.sort(Comparator.comparing(part -> part.factor() != 1));
    return new Parts(parts, offset);
  }

  private LastStep total(Parts sum) {
    if (sum.parts().isEmpty()) {
      return words.constants.load(sum.offset(), Integer.SIZE);
    }
    LastStep total = scaled(sum.parts().get(0));
    for (Part part : Iterables.skip(sum.parts(), 1)) {
      total = plus(register(total), part);
    }
    return sum.offset() == 0
        ? total
        : words.constants.apply(ArmOperation.ADD.plain(), register(total), sum.offset());
  }

  private LastStep scaled(Part part) {
    return part.factor() == 1
        ? LastStep.of(ArmOperation.MOV, part.register())
        : words.constants.apply(ArmOperation.MUL.plain(), part.register(), part.factor());
  }

  private LastStep plus(Operand base, Part part) {
    boolean subtracts = part.factor() < 0;
    int size = subtracts ? -part.factor() : part.factor();
    Variant variant = (subtracts ? ArmOperation.SUB : ArmOperation.ADD).plain();
    if (size != 1 && Integer.bitCount(size) == 1) {
      Operand count = number(Integer.numberOfTrailingZeros(size));
      return new LastStep(variant.shifted(Shift.LSL), List.of(base, part.register(), count));
    }
    return new LastStep(variant, List.of(base, register(scaled(new Part(part.register(), size)))));
  }

  private Operand register(LastStep step) {
    boolean isThere =
        step.variant().equals(ArmOperation.MOV.plain())
            && Operand.bankOf(step.inputs().get(0)).isPresent();
    return isThere ? step.inputs().get(0) : words.partial(step);
  }
}
