package org.loops.dsl.regalloc;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Value;

/**
 * Where each value must be just before one instruction. Inputs go to their fixed registers, an
 * input that is overwritten gets a register of its own, and the values that live on leave the
 * registers that it writes. For {@code y = x + z} on a machine that overwrites the first operand,
 * {@code x} is used in place if it dies here, and is otherwise copied first. As much as possible
 * stays put.
 */
final class OperandPlacement {
  private final MachineInstruction instruction;
  private final Constraints demands;
  private final RegisterState now;
  private final Chooser chooser;

  /** Here a value may be in several registers. */
  final RegisterState wanted;

  final RegisterState survivors;
  private final int[] ofInput;

  /** Registers whose values would like to stay, but can give way. */
  private long yielding;

  OperandPlacement(
      MachineInstruction instruction,
      Constraints demands,
      RegisterState now,
      List<Value> ending,
      Chooser chooser) {
    this.instruction = instruction;
    this.demands = demands;
    this.now = now;
    this.chooser = chooser;
    wanted = new RegisterState(chooser.registers().count());
    survivors = new RegisterState(chooser.registers().count());
    ofInput = new int[instruction.inputs().size()];
    Arrays.setAll(ofInput, demands::fixedInput);
    for (int index = 0; index < ofInput.length; index++) {
      if (ofInput[index] != Registers.NONE) {
        wanted.put((Value) instruction.inputs().get(index), ofInput[index]);
      }
    }
    List<Value> displaced = new ArrayList<>();
    List<Value> flexible = new ArrayList<>();
    for (Value value : now.values()) {
      int register = now.of(value);
      if (ending.contains(value) || safeFixedPlace(value) != Registers.NONE) {
        flexible.add(value);
        boolean mayStay = wanted.of(value) == Registers.NONE || !ending.contains(value);
        yielding |= mayStay ? Registers.bit(register) : 0;
      } else if (Registers.has(safe(), register)) {
        survive(value, register);
      } else {
        displaced.add(value);
      }
    }
    tieInPlace(ending);
    displaced.forEach(value -> survive(value, safeRegisterFor(value)));
    tieByCopy();
    // A survivor comes last: it can always live on in its fixed place, and give up its own.
    flexible.stream().filter(ending::contains).forEach(value -> settle(value, true));
    flexible.stream()
        .filter(value -> !ending.contains(value))
        .forEach(value -> settle(value, false));
  }

  /** The register of an input that is fixed or tied, else {@link Registers#NONE}. */
  int ofInput(int index) {
    return ofInput[index];
  }

  private long safe() {
    return ~(wanted.occupied() | demands.overwritten);
  }

  private int safeFixedPlace(Value value) {
    for (int index = 0; index < ofInput.length; index++) {
      int fixed = demands.fixedInput(index);
      if (instruction.inputs().get(index) == value
          && fixed != Registers.NONE
          && !Registers.has(demands.overwritten, fixed)) {
        return fixed;
      }
    }
    return Registers.NONE;
  }

  private void survive(Value value, int register) {
    wanted.put(value, register);
    survivors.put(value, register);
  }

  private int safeRegisterFor(Value value) {
    int register = chooser.among(safe() & ~yielding, value);
    return register != Registers.NONE ? register : chooser.orAny(safe(), value, instruction.site());
  }

  private void tieInPlace(List<Value> ending) {
    for (int output = 0; output < instruction.outputs().size(); output++) {
      int input = demands.tiedInput(output);
      if (input != Registers.NONE
          && instruction.inputs().get(input) instanceof Value value
          && ending.contains(value)
          && Registers.has(safe(), now.of(value))) {
        ofInput[input] = now.of(value);
        wanted.put(value, ofInput[input]);
      }
    }
  }

  private void tieByCopy() {
    for (int output = 0; output < instruction.outputs().size(); output++) {
      int input = demands.tiedInput(output);
      if (input != Registers.NONE
          && ofInput[input] == Registers.NONE
          && instruction.inputs().get(input) instanceof Value value) {
        ofInput[input] = safeRegisterFor((Value) instruction.outputs().get(output));
        wanted.put(value, ofInput[input]);
      }
    }
  }

  private void settle(Value value, boolean ends) {
    int register = now.of(value);
    if (!ends) {
      survive(value, Registers.has(safe(), register) ? register : safeFixedPlace(value));
    } else if (wanted.of(value) == Registers.NONE) {
      long free = ~(wanted.occupied() | demands.reserved);
      int other = Registers.has(free, register) ? register : chooser.among(free & ~yielding, value);
      wanted.put(
          value, other != Registers.NONE ? other : chooser.orAny(free, value, instruction.site()));
    }
  }
}
