package org.loops.dsl.regalloc;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.loops.dsl.arch.Abi;
import org.loops.dsl.arch.Target;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.ir.Program;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.ControlFlow;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.machine.RegisterListener;

/** Allocates each function after those it calls, and has the independent checker confirm it. */
public final class Allocation {
  private Allocation() {}

  /** The typed {@code source} only serves to say what would help, if the values do not fit. */
  public static MachineProgram allocate(
      MachineProgram program,
      Program source,
      Target target,
      Abi abi,
      Reporter reporter,
      RegisterListener listener) {
    Registers registers = new Registers(target, abi);
    List<Procedure> prepared = program.functions().stream().map(Preparation::prepare).toList();
    Map<String, Convention> conventions = new HashMap<>();
    List<MachineFunction> allocated = new ArrayList<>();
    for (Pressure.Budget budget : Pressure.budgets(prepared, registers, source, reporter)) {
      Procedure procedure = budget.procedure();
      if (!conventions.keySet().containsAll(procedure.callees())) {
        continue;
      }
      Constraints.Source constraints =
          new Constraints.Source(procedure.function(), registers, conventions);
      Plan plan = Planner.plan(procedure, constraints, registers, budget.allowed());
      Chooser chooser = new Chooser(plan, registers, budget.allowed());
      Assignment assignment = new Assignment(procedure, constraints, chooser, reporter, listener);
      Optional<List<Block>> blocks = reporter.attempt(assignment::run);
      if (blocks.isPresent()) {
        conventions.put(procedure.name(), assignment.convention(blocks.get()));
        new Checker(procedure.function(), conventions, target, abi).check(blocks.get());
        allocated.add(procedure.function().withBlocks(ControlFlow.simplify(blocks.get())));
      }
    }
    return program.withFunctions(allocated);
  }
}
