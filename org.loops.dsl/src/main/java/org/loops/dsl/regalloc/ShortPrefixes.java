package org.loops.dsl.regalloc;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Value;
import org.loops.dsl.x86.isa.X86Register;

/**
 * Renumbers the vector registers of a plan for shorter code. The two-byte VEX prefix cannot name a
 * last source from XMM8 on, so the registers that stand there most often trade places with lower
 * ones. A trade never costs a move.
 */
final class ShortPrefixes {
  private static final int FIRST_LOW = Registers.number(X86Register.XMM0);
  private static final int FIRST_HIGH = Registers.number(X86Register.XMM8);
  private static final int LAST_HIGH = Registers.number(X86Register.XMM15);

  private final int[] timesLastSource = new int[Registers.COUNT];

  /** For each register, those that one of its values has to stay out of. */
  private final long[] avoided = new long[Registers.COUNT];

  /** Those that an instruction, a callee or a caller counts on, and those already traded. */
  private long pinned;

  private ShortPrefixes(Plan plan, Procedure procedure, Preferences wishes) {
    wishes.places().forEach(place -> pinned |= Registers.bit(place.register()));
    for (Block block : procedure.blocks()) {
      block.instructions().forEach(instruction -> note(instruction, plan));
    }
  }

  static Plan renumber(Plan plan, Procedure procedure, Preferences wishes) {
    return new ShortPrefixes(plan, procedure, wishes).traded(plan);
  }

  private void note(MachineInstruction instruction, Plan plan) {
    for (Operand output : instruction.outputs()) {
      int register = vectorRegister(output, plan);
      if (register != Registers.NONE) {
        avoided[register] |= plan.avoided((Value) output);
        pinned |= instruction.opcode() instanceof Opcode.Enter ? Registers.bit(register) : 0;
      }
    }
    // Emission exchanges the sources of a commutative instruction by itself.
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

  private Plan traded(Plan plan) {
    Comparator<Integer> rarestFirst = Comparator.comparingInt(each -> timesLastSource[each]);
    List<Integer> lows = sorted(IntStream.range(FIRST_LOW, FIRST_HIGH), rarestFirst);
    for (int high : sorted(IntStream.rangeClosed(FIRST_HIGH, LAST_HIGH), rarestFirst.reversed())) {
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

  private static List<Integer> sorted(IntStream registers, Comparator<Integer> order) {
    return registers.boxed().sorted(order).toList();
  }
}
