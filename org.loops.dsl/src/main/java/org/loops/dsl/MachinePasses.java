package org.loops.dsl;

import org.loops.dsl.ir.Program;
import org.loops.dsl.machine.LaidOutProgram;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachinePrinter;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.regalloc.Allocation;
import org.loops.dsl.x86.emit.Assembly;
import org.loops.dsl.x86.emit.Emission;
import org.loops.dsl.x86.emit.Peepholes;
import org.loops.dsl.x86.select.Forwarding;
import org.loops.dsl.x86.select.Selection;

/** The steps from words and frames to assembly. */
final class MachinePasses {
  private static final Chain.Form<MachineProgram> MACHINE =
      new Chain.Form<>(MachinePrinter::print, program -> {});

  private MachinePasses() {}

  static Chain<Program, Assembly> after(Chain<Program, LaidOutProgram> earlier) {
    return earlier
        .then(Pass.SELECTION, "instructions", MachinePasses::select, MACHINE)
        .then(
            Pass.SELECTION,
            "forwarding",
            (code, run) -> run.options().optimise() ? Forwarding.run(code) : code,
            MACHINE)
        .then(
            Pass.ALLOCATION,
            "allocation",
            (code, run) ->
                Allocation.allocate(
                    code,
                    Pipeline.TARGET,
                    run.options().target().convention(),
                    run.reporter(),
                    run.registers()),
            MACHINE)
        .then(
            Pass.PEEPHOLES,
            "peepholes",
            (code, run) -> run.options().optimise() ? Peepholes.run(code) : code,
            MACHINE)
        .then(
            Pass.EMISSION,
            "emission",
            MachinePasses::emit,
            new Chain.Form<>(Assembly::text, text -> {}));
  }

  private static MachineProgram select(LaidOutProgram laidOut, Run run) {
    Options options = run.options();
    var selection =
        new Selection.Options(
            options.optimise(), options.source().strict(), options.target().convention());
    return Selection.select(laidOut, selection, run.reporter());
  }

  private static Assembly emit(MachineProgram code, Run run) {
    run.keepCompiled(code.functions().stream().map(MachineFunction::name));
    return Emission.emit(code, run.options().target(), run.reporter());
  }
}
