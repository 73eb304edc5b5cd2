package org.loops.dsl.machine;

import com.google.common.collect.Iterables;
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

  /** Those in addresses too, even in the address of a result. The allocator asks this most. */
  public List<Value> valuesRead() {
    List<Value> values = new ArrayList<>(3);
    for (int index = 0; index < instruction.inputs().size(); index++) {
      addValues(instruction.inputs().get(index), values);
    }
    for (int index = 0; index < instruction.outputs().size(); index++) {
      if (instruction.outputs().get(index) instanceof Operand.Memory memory) {
        addValues(memory, values);
      }
    }
    return values;
  }

  public List<Value> valuesWritten() {
    List<Value> values = new ArrayList<>(2);
    for (int index = 0; index < instruction.outputs().size(); index++) {
      if (instruction.outputs().get(index) instanceof Value value) {
        values.add(value);
      }
    }
    return values;
  }

  public List<Register> registersRead() {
    List<Operand> read = new ArrayList<>(instruction.inputs());
    for (Operand operand : Iterables.concat(instruction.inputs(), instruction.outputs())) {
      if (operand instanceof Operand.Memory memory) {
        memory.base().ifPresent(read::add);
        memory.index().ifPresent(read::add);
      }
    }
    return Operand.registers(read);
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

  private static void addValues(Operand operand, List<Value> values) {
    if (operand instanceof Value value) {
      values.add(value);
    } else if (operand instanceof Operand.Memory memory) {
      addValues(memory.base().orElse(Operand.IMPLIED), values);
      addValues(memory.index().orElse(Operand.IMPLIED), values);
    }
  }
}
