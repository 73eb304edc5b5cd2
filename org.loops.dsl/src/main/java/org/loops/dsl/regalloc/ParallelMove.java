package org.loops.dsl.regalloc;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.loops.dsl.ir.Site;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Value;

/** Gets from one seating to another by copies, and by exchanges where registers form a cycle. */
final class ParallelMove {
  private static final List<Operand> OPERANDS =
      IntStream.range(0, Registers.COUNT)
          .<Operand>mapToObj(number -> new Operand.Physical(Registers.named(number)))
          .toList();

  /** Hears of each instruction, with the value that it brings into place. */
  interface Sink {
    void add(MachineInstruction move, Value value);
  }

  private ParallelMove() {}

  static void emit(Seating from, Seating to, ToIntFunction<Value> width, Site site, Sink sink) {
    Map<Integer, Integer> sources = new TreeMap<>();
    for (long rest = to.occupied(); rest != 0; rest &= rest - 1) {
      int register = Long.numberOfTrailingZeros(rest);
      int source = from.of(to.in(register));
      if (source != register) {
        sources.put(register, source);
      }
    }
    while (!sources.isEmpty()) {
      Optional<Integer> unneeded =
          sources.keySet().stream()
              .filter(register -> !sources.containsValue(register))
              .findFirst();
      int target = unneeded.orElse(sources.keySet().iterator().next());
      int source = sources.remove(target);
      Value value = to.in(target);
      if (unneeded.isPresent()) {
        sink.add(
            MachineInstruction.copy(
                physical(target),
                physical(source),
                width.applyAsInt(value),
                Opcode.Reason.ADDED,
                site),
            value);
        continue;
      }
      // Only cycles are left, so exactly one other register waits for what the target holds.
      int waiting =
          sources.keySet().stream()
              .filter(register -> sources.get(register) == target)
              .findFirst()
              .orElseThrow();
      int bits = Math.max(width.applyAsInt(value), width.applyAsInt(to.in(waiting)));
      List<Operand> both = List.of(physical(target), physical(source));
      sink.add(new MachineInstruction(new Opcode.Exchange(bits), both, both, site), value);
      sources.put(waiting, source);
      sources.remove(source, source);
    }
  }

  static Operand physical(int register) {
    return OPERANDS.get(register);
  }
}
