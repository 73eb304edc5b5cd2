package org.loops.dsl.regalloc;

import com.google.common.collect.Iterables;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.ToIntFunction;
import org.loops.dsl.ir.Site;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Value;

/**
 * Gets from one state of the registers to another by copies. Where registers form a cycle, one
 * value steps aside into a free register, and only if there is none are two exchanged.
 *
 * @param sink hears of each instruction, with the value that it brings into place
 */
record ParallelMove(
    RegisterState to,
    Chooser chooser,
    ToIntFunction<Value> width,
    Site site,
    BiConsumer<MachineInstruction, Value> sink) {
  void from(RegisterState from) {
    // Each register that still waits for its value, with the one that holds it now.
    Map<Integer, Integer> sources = new TreeMap<>();
    for (long rest = to.occupied(); rest != 0; rest &= rest - 1) {
      int register = Long.numberOfTrailingZeros(rest);
      if (from.of(to.in(register)) != register) {
        sources.put(register, from.of(to.in(register)));
      }
    }
    while (!sources.isEmpty()) {
      Optional<Integer> ready =
          sources.keySet().stream().filter(each -> !sources.containsValue(each)).findFirst();
      ready.ifPresentOrElse(
          target -> copy(target, sources.remove(target), to.in(target)), () -> breakCycle(sources));
    }
  }

  /**
   * Only cycles are left. So exactly one other register waits for what a waiting one holds, and no
   * register outside the new state holds anything that is still needed.
   */
  private void breakCycle(Map<Integer, Integer> sources) {
    int blocked = sources.keySet().iterator().next();
    int waiting = Iterables.find(sources.keySet(), each -> sources.get(each) == blocked);
    Value displaced = to.in(waiting);
    int free = chooser.spare(~to.occupied(), displaced.bank());
    if (free != Registers.NONE) {
      copy(free, blocked, displaced);
      sources.put(waiting, free);
      return;
    }
    int source = sources.remove(blocked);
    Value arriving = to.in(blocked);
    int bits = Math.max(width.applyAsInt(arriving), width.applyAsInt(displaced));
    List<Operand> both = List.of(physical(blocked), physical(source));
    sink.accept(new MachineInstruction(new Opcode.Exchange(bits), both, both, site), arriving);
    sources.put(waiting, source);
    sources.remove(source, source);
  }

  private void copy(int target, int source, Value value) {
    Opcode copy = new Opcode.Copy(width.applyAsInt(value), Opcode.Reason.ADDED);
    sink.accept(
        new MachineInstruction(copy, List.of(physical(target)), List.of(physical(source)), site),
        value);
  }

  private Operand physical(int register) {
    return chooser.registers().operand(register);
  }
}
