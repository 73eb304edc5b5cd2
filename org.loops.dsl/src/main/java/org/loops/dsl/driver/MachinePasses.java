package org.loops.dsl.driver;

import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.loops.dsl.Options;
import org.loops.dsl.Pass;
import org.loops.dsl.ir.Program;
import org.loops.dsl.machine.LaidOutProgram;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachinePrinter;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.machine.MachineVerifier;
import org.loops.dsl.machine.MachineVerifier.Stage;
import org.loops.dsl.regalloc.Allocation;
import org.loops.dsl.x86.emit.Assembly;
import org.loops.dsl.x86.emit.Emission;
import org.loops.dsl.x86.finish.BlockLayout;
import org.loops.dsl.x86.finish.Encodings;
import org.loops.dsl.x86.finish.ExportSymbols;
import org.loops.dsl.x86.finish.FrameLayout;
import org.loops.dsl.x86.finish.FramedProgram;
import org.loops.dsl.x86.finish.Peepholes;
import org.loops.dsl.x86.finish.Prologues;
import org.loops.dsl.x86.finish.PseudoInstructions;
import org.loops.dsl.x86.finish.ResultExtension;
import org.loops.dsl.x86.finish.StackClearing;
import org.loops.dsl.x86.finish.StackProbes;
import org.loops.dsl.x86.select.Forwarding;
import org.loops.dsl.x86.select.Selection;

/** The steps from words and frames to assembly. */
final class MachinePasses {
  private static final Chain.Form<MachineProgram> SELECTED = machine(Stage.SELECTED);
  private static final Chain.Form<MachineProgram> ALLOCATED = machine(Stage.ALLOCATED);
  private static final Chain.Form<FramedProgram> FRAMED = ALLOCATED.of(FramedProgram::code);
  private static final Chain.Form<MachineProgram> EXPANDED = machine(Stage.EXPANDED);
  private static final Chain.Form<MachineProgram> FINISHED = machine(Stage.FINISHED);
  private static final Chain.Form<Assembly> TEXT = new Chain.Form<>(Assembly::text, text -> {});

  private MachinePasses() {}

  static Chain<Program, MachineProgram> after(Chain<Program, LaidOutProgram> earlier) {
    return earlier
        .then(Pass.SELECTION, "instructions", MachinePasses::select, SELECTED)
        .then(Pass.SELECTION, "forwarding", optimising(Forwarding::run), SELECTED)
        .then(Pass.ALLOCATION, "allocation", MachinePasses::allocate, ALLOCATED)
        .then(Pass.PEEPHOLES, "peepholes", optimising(Peepholes::run), ALLOCATED)
        .then(Pass.EMISSION, "results", (code, run) -> ResultExtension.run(code), ALLOCATED)
        .then(Pass.EMISSION, "encodings", (code, run) -> Encodings.run(code), ALLOCATED)
        .then(Pass.EMISSION, "frame-layout", MachinePasses::layOutFrames, FRAMED)
        .then(Pass.EMISSION, "prologues", MachinePasses::addPrologues, FRAMED)
        .then(Pass.EMISSION, "stack-probes", (code, run) -> StackProbes.run(code), FRAMED)
        .then(Pass.EMISSION, "stack-clearing", MachinePasses::clearStacks, FRAMED)
        .then(Pass.EMISSION, "pseudo-instructions", MachinePasses::expandPseudos, EXPANDED)
        .then(Pass.EMISSION, "block-layout", MachinePasses::layOutBlocks, FINISHED);
  }

  static Chain<Program, Assembly> printed(Chain<Program, MachineProgram> finished) {
    return finished.then(Pass.EMISSION, "emission", MachinePasses::emit, TEXT);
  }

  private static Chain.Form<MachineProgram> machine(Stage stage) {
    return new Chain.Form<>(
        MachinePrinter::print, program -> MachineVerifier.verify(program, stage, Driver.TARGET));
  }

  /** A step that {@code -O0} leaves out. */
  private static BiFunction<MachineProgram, Run, MachineProgram> optimising(
      UnaryOperator<MachineProgram> step) {
    return (code, run) -> run.options().optimise() ? step.apply(code) : code;
  }

  private static MachineProgram select(LaidOutProgram laidOut, Run run) {
    Options options = run.options();
    var selection =
        new Selection.Options(
            options.optimise(),
            options.source().strict(),
            AssemblyOptions.of(options.target()).forTarget(options.optimise()).convention());
    return Selection.select(laidOut, selection, run.reporter());
  }

  private static MachineProgram allocate(MachineProgram code, Run run) {
    return Allocation.allocate(
        code,
        run.source(),
        Driver.TARGET,
        AssemblyOptions.of(run.options().target()).forTarget(run.options().optimise()).convention(),
        run.reporter(),
        run.registers());
  }

  private static FramedProgram layOutFrames(MachineProgram code, Run run) {
    Emission.Options target =
        AssemblyOptions.of(run.options().target()).forTarget(run.options().optimise());
    run.keepCompiled(code.functions().stream().map(MachineFunction::name));
    ExportSymbols.check(code, run.reporter());
    return FrameLayout.run(code, target.convention(), target.zeroization(), run.reporter());
  }

  private static FramedProgram addPrologues(FramedProgram code, Run run) {
    return Prologues.run(
        code,
        AssemblyOptions.of(run.options().target())
            .forTarget(run.options().optimise())
            .convention());
  }

  private static FramedProgram clearStacks(FramedProgram code, Run run) {
    return StackClearing.run(
        code,
        AssemblyOptions.of(run.options().target())
            .forTarget(run.options().optimise())
            .zeroization());
  }

  private static MachineProgram expandPseudos(FramedProgram framed, Run run) {
    return PseudoInstructions.expand(framed.code());
  }

  private static MachineProgram layOutBlocks(MachineProgram code, Run run) {
    return BlockLayout.run(
        code,
        AssemblyOptions.of(run.options().target())
            .forTarget(run.options().optimise())
            .alignLoops());
  }

  private static Assembly emit(MachineProgram code, Run run) {
    return Emission.emit(
        code, AssemblyOptions.of(run.options().target()).forTarget(run.options().optimise()));
  }
}
