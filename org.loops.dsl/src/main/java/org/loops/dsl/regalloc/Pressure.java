package org.loops.dsl.regalloc;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.ir.Program;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Value;

/**
 * Counts registers. A function needs the most that any of its instructions needs, and a call needs
 * what its callee does, plus the values that are live across it. If {@code f} holds 4 values across
 * a call of {@code g}, which needs 9, then {@code f} needs 13, and {@code g} may use 11 of 15. An
 * argument that is needed afterwards counts once, if the callee never changes that parameter and so
 * can keep it.
 */
final class Pressure {
  /** A function with the registers that all its callers can spare. */
  record Budget(Procedure procedure, long allowed) {}

  /** The place where a function needs the most registers of a bank. */
  record Peak(Procedure procedure, Block block, MachineInstruction at, int count) {
    Peak orHigher(Peak other) {
      return other.count >= count ? other : this;
    }
  }

  /** How many values of a bank a caller holds while a callee runs. */
  private record Held(String callee, Bank bank, int count) {}

  private final Registers registers;
  private final Program source;
  private final List<Procedure> fitting = new ArrayList<>();
  private final Map<String, BitSet> kept = new HashMap<>();
  private final Map<String, Map<Bank, Peak>> peaks = new HashMap<>();
  private final Map<String, Set<Held>> held = new HashMap<>();
  private final List<Diagnostic> overflows = new ArrayList<>();

  private Pressure(Registers registers, Program source) {
    this.source = source;
    this.registers = registers;
  }

  /** The functions that fit, callees first. */
  static List<Budget> budgets(
      List<Procedure> calleesFirst, Registers registers, Program source, Reporter reporter) {
    Map<String, BitSet> wanted = parametersNeededAfterwards(calleesFirst);
    Pressure pressure = new Pressure(registers, source);
    for (Procedure procedure : calleesFirst) {
      pressure.add(procedure, wanted.get(procedure.name()));
    }
    if (!pressure.overflows.isEmpty()) {
      // Keeping a parameter for one caller can cost the register that another cannot spare.
      pressure = new Pressure(registers, source);
      for (Procedure procedure : calleesFirst) {
        pressure.add(procedure, pressure.freeToKeep(procedure, wanted.get(procedure.name())));
      }
    }
    pressure.overflows.forEach(reporter::report);
    return pressure.allotted();
  }

  /** Those that a function never changes, and that some caller needs after the call. */
  private static Map<String, BitSet> parametersNeededAfterwards(List<Procedure> calleesFirst) {
    Map<String, BitSet> wanted = new HashMap<>();
    for (Procedure procedure : Lists.reverse(calleesFirst)) {
      BitSet own = wanted.computeIfAbsent(procedure.name(), name -> new BitSet());
      List<Operand> parameters = procedure.parameters();
      if (!own.isEmpty()) {
        for (MachineInstruction instruction : Iterables.skip(procedure.instructions(), 1)) {
          instruction.outputs().stream()
              .filter(parameters::contains)
              .forEach(changed -> own.clear(parameters.indexOf(changed)));
        }
      }
      if (!procedure.callees().isEmpty()) {
        keeping(procedure, own)
            .backwards(
                (block, instruction, across) -> {
                  if (instruction.opcode() instanceof Opcode.Call call) {
                    for (int index = 0; index < instruction.inputs().size(); index++) {
                      if (across.contains((Value) instruction.inputs().get(index))) {
                        wanted.computeIfAbsent(call.callee(), name -> new BitSet()).set(index);
                      }
                    }
                  }
                });
      }
    }
    return wanted;
  }

  private static Procedure keeping(Procedure procedure, BitSet parameters) {
    return procedure.function().source().isExported()
        ? procedure
        : Preparation.returning(
            procedure, parameters.stream().mapToObj(procedure.parameters()::get).toList());
  }

  /** As many of these parameters as the function can keep without needing more registers. */
  private BitSet freeToKeep(Procedure procedure, BitSet wanted) {
    BitSet free = new BitSet();
    if (!wanted.isEmpty() && peaks.keySet().containsAll(procedure.callees())) {
      List<Integer> least = counts(keeping(procedure, free));
      for (int parameter : wanted.stream().toArray()) {
        free.set(parameter);
        free.set(parameter, counts(keeping(procedure, free)).equals(least));
      }
    }
    return free;
  }

  private List<Integer> counts(Procedure procedure) {
    return fullest(procedure, new HashSet<>()).values().stream().map(Peak::count).toList();
  }

  /** Leaves out a function that does not fit, and its callers. */
  private void add(Procedure original, BitSet keptParameters) {
    if (!peaks.keySet().containsAll(original.callees())) {
      return;
    }
    Procedure procedure = keeping(original, keptParameters);
    Set<Held> atCalls = new LinkedHashSet<>();
    Map<Bank, Peak> highest = fullest(procedure, atCalls);
    int earlier = overflows.size();
    for (Bank bank : Bank.values()) {
      int available = registers.order(bank).length;
      if (highest.get(bank).count() > available) {
        List<Peak> chain = throughCallees(highest.get(bank), bank);
        overflows.add(PressureReport.explain(chain, bank, available, source));
      }
    }
    if (overflows.size() == earlier) {
      fitting.add(procedure);
      kept.put(procedure.name(), keptParameters);
      peaks.put(procedure.name(), highest);
      held.put(procedure.name(), atCalls);
    }
  }

  private Map<Bank, Peak> fullest(Procedure procedure, Set<Held> atCalls) {
    Constraints.Source constraints =
        new Constraints.Source(procedure.function(), registers, Map.of());
    Map<Bank, Peak> highest = new EnumMap<>(Bank.class);
    Bank[] banks = Bank.values();
    procedure.backwards(
        (block, instruction, across) -> {
          if (instruction.opcode() instanceof Opcode.Call call) {
            for (Bank bank : banks) {
              int count = across.count(bank) - keptArguments(instruction, call, across, bank);
              atCalls.add(new Held(call.callee(), bank, count));
              count += peaks.get(call.callee()).get(bank).count();
              highest.merge(bank, new Peak(procedure, block, instruction, count), Peak::orHigher);
            }
            return;
          }
          Constraints demands = constraints.of(instruction);
          List<Value> ending = across.lastReadsOf(instruction);
          for (Bank bank : banks) {
            int count = need(instruction, demands, ending, across, bank);
            highest.merge(bank, new Peak(procedure, block, instruction, count), Peak::orHigher);
          }
        });
    return highest;
  }

  /** The peak, then that of its callee if it is a call, and so on. */
  private List<Peak> throughCallees(Peak peak, Bank bank) {
    List<Peak> chain = Lists.newArrayList(peak);
    while (Iterables.getLast(chain).at().opcode() instanceof Opcode.Call call) {
      chain.add(peaks.get(call.callee()).get(bank));
    }
    return chain;
  }

  private int keptArguments(
      MachineInstruction instruction, Opcode.Call call, ValueSet across, Bank bank) {
    return (int)
        kept.get(call.callee()).stream()
            .mapToObj(index -> (Value) instruction.inputs().get(index))
            .filter(value -> value.bank() == bank && across.contains(value))
            .distinct()
            .count();
  }

  /**
   * The larger of what is occupied just before the instruction and just after it. It uses up the
   * values of this bank in {@code ending}.
   */
  private int need(
      MachineInstruction instruction,
      Constraints constraints,
      List<Value> ending,
      ValueSet across,
      Bank bank) {
    int before = 0;
    for (int index = 0; index < ending.size(); index++) {
      before += ending.get(index).bank() == bank ? 1 : 0;
    }
    int after = 0;
    // An input in a fixed register needs a copy, unless it is the last reader of its value.
    for (int index = 0; constraints.read != 0 && index < instruction.inputs().size(); index++) {
      int fixed = constraints.fixedInput(index);
      if (fixed != Registers.NONE
          && instruction.inputs().get(index) instanceof Value value
          && value.bank() == bank) {
        boolean stays = across.contains(value) && !Registers.has(constraints.overwritten, fixed);
        before += stays || ending.remove(value) ? 0 : 1;
      }
    }
    for (int index = 0; index < instruction.outputs().size(); index++) {
      if (instruction.outputs().get(index) instanceof Value value && value.bank() == bank) {
        int tied = constraints.tiedInput(index);
        before += tied == Registers.NONE || ending.remove(instruction.inputs().get(tied)) ? 0 : 1;
        after += constraints.fixedOutput(index) == Registers.NONE ? 1 : 0;
      }
    }
    long fixed = constraints.read | constraints.overwritten;
    if (fixed == 0) {
      int reserved = Long.bitCount(constraints.reserved & registers.allOf(bank));
      return across.count(bank) + Math.max(before, after) + reserved;
    }
    after += Long.bitCount(constraints.overwritten & registers.allOf(bank));
    return Math.max(across.count(bank) + Math.max(before, after), registers.reach(bank, fixed));
  }

  private List<Budget> allotted() {
    Map<String, Map<Bank, Integer>> budgets = new HashMap<>();
    Map<Bank, Integer> all =
        Maps.toMap(List.of(Bank.values()), bank -> registers.order(bank).length);
    fitting.forEach(procedure -> budgets.put(procedure.name(), new EnumMap<>(all)));
    Deque<Budget> allotted = new ArrayDeque<>();
    for (Procedure procedure : Lists.reverse(fitting)) {
      Map<Bank, Integer> budget = budgets.get(procedure.name());
      for (Held beside : held.get(procedure.name())) {
        int left = budget.get(beside.bank()) - beside.count();
        budgets.get(beside.callee()).merge(beside.bank(), left, Math::min);
      }
      long allowed = 0;
      for (Bank bank : Bank.values()) {
        allowed |= registers.firstOf(bank, budget.get(bank));
      }
      allotted.addFirst(new Budget(procedure, allowed));
    }
    return List.copyOf(allotted);
  }
}
