package org.loops.dsl.machine;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.loops.dsl.arch.Register;
import org.loops.dsl.arch.Target;

/** The registers that calls change in allocated code. A call restores the stack pointer. */
public final class Clobbers {
  private final Register stackPointer;
  private final Set<Register> byC;
  private final Map<String, Set<Register>> byFunction = new HashMap<>();

  /** A C function changes {@code byC}. */
  public Clobbers(Target target, Collection<Register> byC) {
    this.stackPointer = target.stackPointer();
    this.byC = new HashSet<>(byC);
    this.byC.remove(stackPointer);
  }

  /** Takes each function after its callees, and gives what it and they change. */
  public Set<Register> add(MachineFunction function) {
    Set<Register> changed = new HashSet<>();
    for (MachineInstruction instruction : function.instructions()) {
      changed.addAll(instruction.effects().registersWritten());
      changed.addAll(of(instruction));
    }
    changed.remove(stackPointer);
    byFunction.put(function.name(), changed);
    return changed;
  }

  /** Nothing, unless the instruction is a call. */
  public Set<Register> of(MachineInstruction instruction) {
    return instruction
        .callee()
        .map(to -> to instanceof Operand.Callee callee ? byFunction.get(callee.name()) : byC)
        .orElse(Set.of());
  }
}
