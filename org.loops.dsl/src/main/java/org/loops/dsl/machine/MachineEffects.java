package org.loops.dsl.machine;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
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

  /** Those in addresses too, even in the address of a result. */
  public void forEachValueRead(Consumer<Value> action) {
    forEachRead(Value.class, action);
  }

  public List<Value> valuesWritten() {
    List<Value> values = new ArrayList<>(2);
    for (Operand output : instruction.outputs()) {
      if (output instanceof Value value) {
        values.add(value);
      }
    }
    return values;
  }

  public List<Register> registersRead() {
    List<Register> registers = new ArrayList<>(2);
    forEachRead(Operand.Physical.class, physical -> registers.add(physical.register()));
    return registers;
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

  private <T> void forEachRead(Class<T> kind, Consumer<T> action) {
    for (int index = 0; index < instruction.inputs().size(); index++) {
      visit(instruction.inputs().get(index), kind, action);
    }
    for (int index = 0; index < instruction.outputs().size(); index++) {
      if (instruction.outputs().get(index) instanceof Operand.Memory memory) {
        visit(memory, kind, action);
      }
    }
  }

  private static <T> void visit(Operand operand, Class<T> kind, Consumer<T> action) {
    if (operand instanceof Operand.Memory memory) {
      visit(memory.base().orElse(Operand.IMPLIED), kind, action);
      visit(memory.index().orElse(Operand.IMPLIED), kind, action);
    } else if (kind.isInstance(operand)) {
      action.accept(kind.cast(operand));
    }
  }
}
