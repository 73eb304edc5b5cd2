package org.loops.dsl.regalloc;

import java.util.Comparator;
import java.util.List;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Register;
import org.loops.dsl.arch.Target;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Value;

/**
 * Renumbers the vector registers of a plan, for a target on which some of them need a longer
 * encoding as an instruction's last source. If register 9 is such a one and stands there ten times,
 * and register 2 only once, the two trade places. A trade never costs a move.
 */
final class ShortPrefixes {
  private final Registers registers;
  private final int[] timesLastSource;

  /** For each register, those that one of its values has to stay out of. */
  private final long[] avoided;

  /** Those that an instruction, a callee or a caller counts on, and those already traded. */
  private long pinned;

  ShortPrefixes(Plan plan, Procedure procedure, Preferences preferences, Registers registers) {
    this.registers = registers;
    timesLastSource = new int[registers.count()];
    avoided = new long[registers.count()];
    preferences.places.forEach(place -> pinned |= Registers.bit(place.register()));
    procedure.instructions().forEach(each -> note(each, plan));
  }

  private void note(MachineInstruction instruction, Plan plan) {
    for (Operand output : instruction.outputs()) {
      int register = vectorRegister(output, plan);
      if (register != Registers.NONE) {
        avoided[register] |= plan.avoided((Value) output);
        pinned |= instruction.opcode() instanceof Opcode.Enter ? Registers.bit(register) : 0;
      }
    }
    // A later step exchanges the sources of a commutative instruction by itself.
    if (instruction.opcode() instanceof Opcode.Native known
        && !known.row().is(Instruction.Trait.COMMUTATIVE)) {
      int last = Registers.NONE;
      for (Operand input : instruction.inputs()) {
        last = input instanceof Operand.Immediate ? last : vectorRegister(input, plan);
      }
      if (last != Registers.NONE) {
        timesLastSource[last]++;
      }
    }
  }

  private static int vectorRegister(Operand operand, Plan plan) {
    return operand instanceof Value value && value.bank() == Bank.VECTOR
        ? plan.register(value)
        : Registers.NONE;
  }

  Plan traded(Plan plan) {
    Comparator<Integer> rarestFirst = Comparator.comparingInt(each -> timesLastSource[each]);
    List<Integer> lows = vectors(/* longPrefix= */ false, rarestFirst);
    for (int high : vectors(/* longPrefix= */ true, rarestFirst.reversed())) {
      for (int low : lows) {
        if (timesLastSource[low] < timesLastSource[high] && canTrade(low, high)) {
          plan = plan.exchanging(low, high);
          pinned |= Registers.bit(low) | Registers.bit(high);
        }
      }
    }
    return plan;
  }

  private boolean canTrade(int one, int other) {
    return !Registers.has(pinned | avoided[other], one)
        && !Registers.has(pinned | avoided[one], other);
  }

  private List<Integer> vectors(boolean longPrefix, Comparator<Integer> order) {
    Target target = registers.target;
    return target.allocatable(Bank.VECTOR).stream()
        .filter(each -> target.needsLongPrefix(each) == longPrefix)
        .map(Register::number)
        .sorted(order)
        .toList();
  }
}
