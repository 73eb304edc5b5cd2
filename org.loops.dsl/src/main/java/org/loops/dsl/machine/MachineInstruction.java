package org.loops.dsl.machine;

import java.util.List;
import java.util.function.Consumer;
import org.loops.dsl.ir.Site;

/** One instruction. It reads its inputs, and the registers of any address, before it writes. */
public record MachineInstruction(
    Opcode opcode, List<Operand> outputs, List<Operand> inputs, Site site) {

  public static MachineInstruction copy(
      Operand to, Operand from, int bits, Opcode.Reason reason, Site site) {
    return new MachineInstruction(new Opcode.Copy(bits, reason), List.of(to), List.of(from), site);
  }

  /** Visits each value or register that is read, those in addresses included. */
  public void forEachRead(Consumer<Operand> action) {
    for (Operand input : inputs) {
      if (input instanceof Value || input instanceof Operand.Physical) {
        action.accept(input);
      }
      forEachInAddress(input, action);
    }
    for (Operand output : outputs) {
      forEachInAddress(output, action);
    }
  }

  private static void forEachInAddress(Operand operand, Consumer<Operand> action) {
    if (operand instanceof Operand.Memory memory) {
      memory.base().ifPresent(action);
      memory.index().ifPresent(action);
    }
  }

  public MachineInstruction with(List<Operand> newOutputs, List<Operand> newInputs) {
    return new MachineInstruction(opcode, newOutputs, newInputs, site);
  }
}
