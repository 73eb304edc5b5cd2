package org.loops.dsl.machine;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Port;
import org.loops.dsl.arch.Register;

/**
 * What one instruction reads and writes: values before allocation, registers after it, flags and
 * memory. {@link Clobbers} adds what a call changes, which depends on the callee.
 */
public record MachineEffects(MachineInstruction instruction) {
  /** So many bits of memory. */
  public record Access(Operand.Memory address, int bits) {}

  public List<Value> valuesRead() {
    return values(operandsRead());
  }

  public List<Value> valuesWritten() {
    return values(instruction.outputs());
  }

  public List<Register> registersRead() {
    return Operand.registers(operandsRead());
  }

  public List<Register> registersWritten() {
    return instruction.isSilent() ? List.of() : Operand.registers(instruction.outputs());
  }

  public Set<Flag> flagsRead() {
    Set<Flag> flags = new HashSet<>();
    for (int index = 0; index < instruction.inputs().size(); index++) {
      Operand input = instruction.inputs().get(index);
      if (input instanceof Operand.Test test) {
        flags.addAll(test.condition().flagsRead());
      } else if (input instanceof Operand.Implied) {
        flags.add(((Port.InFlag) instruction.row().inputs().get(index)).flag());
      }
    }
    return flags;
  }

  public Set<Flag> flagsWritten() {
    return instruction.opcode() instanceof Opcode.Native known
        ? known.row().flagsWritten()
        : Set.of();
  }

  /** An address that is only computed, or prefetched, is no load. */
  public List<Access> loads() {
    return accesses(instruction.inputs(), index -> instruction.row().inputs().get(index));
  }

  public List<Access> stores() {
    return accesses(instruction.outputs(), index -> instruction.row().outputs().get(index));
  }

  private static List<Access> accesses(List<Operand> operands, IntFunction<Port> ports) {
    List<Access> found = new ArrayList<>(1);
    for (int index = 0; index < operands.size(); index++) {
      if (operands.get(index) instanceof Operand.Memory memory
          && !(ports.apply(index) instanceof Port.Address)) {
        found.add(new Access(memory, ports.apply(index).bits()));
      }
    }
    return found;
  }

  /** The inputs, and the registers of each address, even that of a result. */
  private List<Operand> operandsRead() {
    List<Operand> read = new ArrayList<>(4);
    for (Operand input : instruction.inputs()) {
      addWithAddress(input, read);
    }
    for (Operand output : instruction.outputs()) {
      if (output instanceof Operand.Memory) {
        addWithAddress(output, read);
      }
    }
    return read;
  }

  private static void addWithAddress(Operand operand, List<Operand> read) {
    read.add(operand);
    if (operand instanceof Operand.Memory memory) {
      memory.base().ifPresent(read::add);
      memory.index().ifPresent(read::add);
    }
  }

  private static List<Value> values(List<Operand> operands) {
    List<Value> values = new ArrayList<>(operands.size());
    for (Operand operand : operands) {
      if (operand instanceof Value value) {
        values.add(value);
      }
    }
    return values;
  }
}
