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
import org.loops.dsl.machine.Holdings;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.machine.RegisterListener;

/** Allocates each function after those it calls, and has the independent checker confirm it. */
public final class Allocation {
  private Allocation() {}

  /**
   * Drops the functions whose values do not fit.
   *
   * @param source typed; it only serves to say what would help, if the values do not fit
   * @param debugger is told what the registers hold before each instruction, and gives it a new
   *     site
   */
  public static MachineProgram allocate(
      MachineProgram program,
      Program source,
      Target target,
      Abi abi,
      Reporter reporter,
      RegisterListener listener,
      Optional<Holdings.Listener> debugger) {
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
        Optional<Whereabouts> witness =
            debugger.map(each -> new Whereabouts(procedure.function(), each));
        Checker checker = new Checker(procedure.function(), conventions, target, abi);
        witness.ifPresent(checker::showTo);
        checker.check(blocks.get());
        List<Block> code = witness.map(seen -> seen.noted(blocks.get())).orElse(blocks.get());
        allocated.add(procedure.function().withBlocks(ControlFlow.simplify(code)));
      }
    }
    return program.withFunctions(allocated);
  }
}
