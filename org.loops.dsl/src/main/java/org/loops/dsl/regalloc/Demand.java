package org.loops.dsl.regalloc;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Value;
import org.loops.dsl.x86.isa.Bank;

/**
 * Counts registers. A function needs the most that any of its instructions needs, and a call needs
 * what its callee does, plus the values that are live across it. A value that is an argument and is
 * needed afterwards counts once, if the callee never changes that parameter and so can keep it.
 */
final class Demand {
  /** A function with the registers that all its callers can spare. */
  record Share(Procedure procedure, long allowed) {}

  /** The place where a function needs the most registers of a bank. */
  private record Peak(int count, MachineInstruction at) {}

  /** How many values of a bank a caller holds while a callee runs. */
  private record Held(String callee, Bank bank, int count) {}

  private final Registers registers;
  private final Map<String, Procedure> procedures = new LinkedHashMap<>();
  private final Map<String, BitSet> kept = new HashMap<>();
  private final Map<String, Map<Bank, Peak>> peaks = new HashMap<>();
  private final Map<String, Set<Held>> held = new HashMap<>();
  private final List<Diagnostic> overflows = new ArrayList<>();

  private Demand(List<Procedure> calleesFirst, Registers registers, boolean keeping) {
    this.registers = registers;
    calleesFirst.forEach(procedure -> procedures.put(procedure.name(), procedure));
    for (int index = calleesFirst.size() - 1; index >= 0; index--) {
      chooseKept(calleesFirst.get(index), keeping);
    }
    procedures.values().forEach(this::count);
  }

  /** The functions that fit, callees first. */
  static List<Share> share(List<Procedure> calleesFirst, Registers registers, Reporter reporter) {
    Demand demand = new Demand(calleesFirst, registers, true);
    if (!demand.overflows.isEmpty()) {
      // Keeping a parameter for one caller can cost the register that another cannot spare.
      Demand without = new Demand(calleesFirst, registers, false);
      demand = without.overflows.isEmpty() ? without : demand;
    }
    demand.overflows.forEach(reporter::report);
    return demand.shares();
  }

  private void chooseKept(Procedure original, boolean keeping) {
    BitSet wanted = kept.computeIfAbsent(original.name(), name -> new BitSet());
    List<Operand> parameters = original.parameters();
    if (!wanted.isEmpty()) {
      original.blocks().stream()
          .flatMap(block -> block.instructions().stream())
          .skip(1)
          .flatMap(instruction -> instruction.outputs().stream())
          .filter(parameters::contains)
          .forEach(changed -> wanted.clear(parameters.indexOf(changed)));
    }
    Procedure procedure =
        original.function().source().isExported()
            ? original
            : Preparation.returning(original, wanted.stream().mapToObj(parameters::get).toList());
    procedures.put(procedure.name(), procedure);
    if (keeping && !procedure.callees().isEmpty()) {
      procedure.backwards(
          (block, instruction, across) -> {
            if (instruction.opcode() instanceof Opcode.Call call) {
              for (int index = 0; index < instruction.inputs().size(); index++) {
                if (across.contains((Value) instruction.inputs().get(index))) {
                  kept.computeIfAbsent(call.callee(), name -> new BitSet()).set(index);
                }
              }
            }
          });
    }
  }

  private void count(Procedure procedure) {
    if (!peaks.keySet().containsAll(procedure.callees())) {
      return;
    }
    Constraints.Source constraints =
        new Constraints.Source(procedure.function(), registers, Map.of());
    Map<Bank, Peak> highest = new EnumMap<>(Bank.class);
    Set<Held> atCalls = new LinkedHashSet<>();
    List<Bank> banks = List.of(Bank.values());
    procedure.backwards(
        (block, instruction, across) -> {
          for (Bank bank : banks) {
            int count;
            if (instruction.opcode() instanceof Opcode.Call call) {
              Held beside =
                  new Held(
                      call.callee(),
                      bank,
                      across.count(bank) - keptArguments(instruction, call, across, bank));
              atCalls.add(beside);
              count = beside.count() + peaks.get(call.callee()).get(bank).count();
            } else {
              count = need(instruction, constraints.of(instruction), across, bank);
            }
            if (!highest.containsKey(bank) || count >= highest.get(bank).count()) {
              highest.put(bank, new Peak(count, instruction));
            }
          }
        });
    int earlier = overflows.size();
    highest.forEach(
        (bank, peak) -> {
          if (peak.count() > registers.order(bank).length) {
            overflows.add(
                Overflow.explain(
                    procedure, peak.at(), bank, peak.count(), registers.order(bank).length));
          }
        });
    if (overflows.size() == earlier) {
      peaks.put(procedure.name(), highest);
      held.put(procedure.name(), atCalls);
    }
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

  /** The larger of what is occupied just before the instruction and just after it. */
  private int need(
      MachineInstruction instruction, Constraints constraints, ValueSet across, Bank bank) {
    List<Value> ending = new ArrayList<>(3);
    instruction.forEachValueRead(
        value -> {
          if (value.bank() == bank && !across.contains(value) && !ending.contains(value)) {
            ending.add(value);
          }
        });
    int before = ending.size();
    int after = 0;
    // An input in a set place needs a copy, unless it is the last reader of its value.
    for (int index = 0; constraints.read() != 0 && index < instruction.inputs().size(); index++) {
      int fixed = constraints.fixedInput(index);
      if (fixed != Registers.NONE
          && instruction.inputs().get(index) instanceof Value value
          && value.bank() == bank) {
        boolean stays = across.contains(value) && !Registers.has(constraints.overwritten(), fixed);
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
    long insisted = constraints.read() | constraints.overwritten();
    if (insisted == 0) {
      return across.count(bank) + Math.max(before, after);
    }
    after +=
        Long.bitCount(
            constraints.overwritten() & registers.firstOf(bank, registers.order(bank).length));
    return Math.max(across.count(bank) + Math.max(before, after), registers.reach(bank, insisted));
  }

  private List<Share> shares() {
    List<Procedure> fitting =
        procedures.values().stream().filter(each -> peaks.containsKey(each.name())).toList();
    Map<String, Map<Bank, Integer>> budgets = new HashMap<>();
    for (Procedure procedure : fitting) {
      Map<Bank, Integer> budget = new EnumMap<>(Bank.class);
      Stream.of(Bank.values()).forEach(bank -> budget.put(bank, registers.order(bank).length));
      budgets.put(procedure.name(), budget);
    }
    Deque<Share> shares = new ArrayDeque<>();
    for (int index = fitting.size() - 1; index >= 0; index--) {
      Procedure procedure = fitting.get(index);
      Map<Bank, Integer> budget = budgets.get(procedure.name());
      for (Held beside : held.get(procedure.name())) {
        budgets
            .get(beside.callee())
            .merge(beside.bank(), budget.get(beside.bank()) - beside.count(), Math::min);
      }
      long allowed = 0;
      for (Bank bank : Bank.values()) {
        allowed |= registers.firstOf(bank, budget.get(bank));
      }
      shares.addFirst(new Share(procedure, allowed));
    }
    return List.copyOf(shares);
  }
}
