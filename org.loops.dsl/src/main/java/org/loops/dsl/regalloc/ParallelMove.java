package org.loops.dsl.regalloc;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.loops.dsl.ir.Site;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Value;

/**
 * Gets from one state of the registers to another by copies. Where registers form a cycle, one
 * value steps aside into a free register, and only if there is none are two exchanged.
 */
final class ParallelMove {
  /** Hears of each instruction, with the value that it brings into place. */
  interface Sink {
    void add(MachineInstruction move, Value value);
  }

  private final RegisterState to;
  private final Chooser chooser;
  private final ToIntFunction<Value> width;
  private final Site site;
  private final Sink sink;

  /** Each register that still waits for its value, with the one that holds it now. */
  private final Map<Integer, Integer> sources = new TreeMap<>();

  ParallelMove(
      RegisterState to, Chooser chooser, ToIntFunction<Value> width, Site site, Sink sink) {
    this.to = to;
    this.chooser = chooser;
    this.width = width;
    this.site = site;
    this.sink = sink;
  }

  void from(RegisterState from) {
    for (long rest = to.occupied(); rest != 0; rest &= rest - 1) {
      int register = Long.numberOfTrailingZeros(rest);
      int source = from.of(to.in(register));
      if (source != register) {
        sources.put(register, source);
      }
    }
    while (!sources.isEmpty()) {
      firstWaiting(register -> !sources.containsValue(register))
          .ifPresentOrElse(
              target -> copy(target, sources.remove(target), to.in(target)), this::breakCycle);
    }
  }

  /**
   * Only cycles are left. So exactly one other register waits for what a waiting one holds, and no
   * register outside the new state holds anything that is still needed.
   */
  private void breakCycle() {
    int blocked = sources.keySet().iterator().next();
    int waiting = firstWaiting(register -> sources.get(register) == blocked).orElseThrow();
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
    sink.add(new MachineInstruction(new Opcode.Exchange(bits), both, both, site), arriving);
    sources.put(waiting, source);
    sources.remove(source, source);
  }

  private Optional<Integer> firstWaiting(Predicate<Integer> test) {
    return sources.keySet().stream().filter(test).findFirst();
  }

  private void copy(int target, int source, Value value) {
    int bits = width.applyAsInt(value);
    sink.add(
        MachineInstruction.copy(
            physical(target), physical(source), bits, Opcode.Reason.ADDED, site),
        value);
  }

  private Operand physical(int register) {
    return chooser.registers().operand(register);
  }
}
