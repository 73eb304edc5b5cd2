package org.loops.dsl.driver;

import com.google.common.collect.Lists;
import java.util.Set;
import java.util.function.BiFunction;
import org.loops.dsl.Pass;
import org.loops.dsl.backend.BackEnd;
import org.loops.dsl.backend.BackEnd.Phase;
import org.loops.dsl.backend.Hints;
import org.loops.dsl.backend.JumpReach;
import org.loops.dsl.backend.debug.VariableTracker;
import org.loops.dsl.backend.emit.Assembly;
import org.loops.dsl.backend.emit.AssemblySyntax;
import org.loops.dsl.backend.emit.Emission;
import org.loops.dsl.backend.frames.FrameCode;
import org.loops.dsl.backend.frames.FrameLayout;
import org.loops.dsl.backend.frames.FramedProgram;
import org.loops.dsl.backend.frames.Zeroization;
import org.loops.dsl.backend.select.Selection;
import org.loops.dsl.ir.Program;
import org.loops.dsl.machine.Holdings;
import org.loops.dsl.machine.LaidOutProgram;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachinePrinter;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.machine.MachineVerifier;
import org.loops.dsl.machine.MachineVerifier.Stage;
import org.loops.dsl.machine.NeededFeatures;
import org.loops.dsl.regalloc.Allocation;

/** The steps from words and frames to assembly: the shared ones, with the target's own between. */
record MachinePasses(BackEnd backEnd) {
  Chain<Program, MachineProgram> after(Chain<Program, LaidOutProgram> earlier) {
    Chain.Form<FramedProgram> framed = form(Stage.ALLOCATED).of(FramedProgram::code);
    var code = earlier.then(Pass.SELECTION, "instructions", this::select, form(Stage.SELECTED));
    code = own(code, Phase.AFTER_SELECTION, Pass.SELECTION, Stage.SELECTED);
    code = code.then(Pass.ALLOCATION, "allocation", this::allocate, form(Stage.ALLOCATED));
    code = own(code, Phase.PEEPHOLES, Pass.PEEPHOLES, Stage.ALLOCATED);
    code =
        own(code, Phase.BEFORE_FRAMES, Pass.EMISSION, Stage.ALLOCATED)
            .then(Pass.EMISSION, "frame-layout", this::layOutFrames, framed)
            .then(Pass.EMISSION, "prologues", (program, run) -> program.withPrologues(), framed)
            .then(Pass.EMISSION, "stack-probes", (program, run) -> program.withProbes(), framed)
            .then(Pass.EMISSION, "stack-clearing", this::clearStacks, form(Stage.ALLOCATED));
    return own(code, Phase.AFTER_FRAMES, Pass.EMISSION, Stage.EXPANDED)
        .then(Pass.EMISSION, "block-layout", this::layOutBlocks, form(Stage.FINISHED));
  }

  Assembly emit(MachineProgram code, Run run) {
    AssemblyOptions file = run.options().target();
    AssemblySyntax syntax = backEnd.syntax(file.platform(), file.intel());
    Emission emission =
        new Emission(
            backEnd.target(), syntax, file.symbols(), file.debug(), run.options().optimise());
    run.debug.ifPresent(
        notes ->
            emission.describeVariables(
                text -> new VariableTracker(notes, backEnd.target(), run.convention(), text)));
    Assembly assembly = emission.file(code);
    run.features = NeededFeatures.of(code);
    run.evidence.ifPresent(kept -> kept.hints = kept.frames.of(code, emission));
    return assembly;
  }

  Chain.Form<MachineProgram> form(Stage stage) {
    return new Chain.Form<>(
        MachinePrinter::print, code -> MachineVerifier.verify(code, stage, backEnd.target()));
  }

  private Chain<Program, MachineProgram> own(
      Chain<Program, MachineProgram> earlier, Phase phase, Pass pass, Stage stage) {
    Chain<Program, MachineProgram> chain = earlier;
    for (BackEnd.OwnStep step : backEnd.steps(phase)) {
      BiFunction<MachineProgram, Run, MachineProgram> work =
          (code, run) ->
              run.options().optimise() || !phase.onlyOptimises()
                  ? step.work().apply(code, run.options().target().features())
                  : code;
      chain = chain.then(pass, step.name(), work, form(stage));
    }
    return chain;
  }

  private MachineProgram select(LaidOutProgram laidOut, Run run) {
    boolean optimise = run.options().optimise();
    boolean strict = run.options().source().strict();
    var options =
        new Selection.Options(
            optimise,
            strict,
            backEnd.target(),
            run.options().target().features(),
            run.convention(),
            backEnd::patterns);
    return Selection.select(laidOut, options, run.reporter());
  }

  private MachineProgram allocate(MachineProgram code, Run run) {
    return Allocation.allocate(
        code,
        run.source,
        backEnd.target(),
        run.convention(),
        run.reporter(),
        run.observer().registers(),
        run.debug.map(Holdings.Listener.class::cast));
  }

  private FramedProgram layOutFrames(MachineProgram code, Run run) {
    run.compiled = Set.copyOf(Lists.transform(code.functions(), MachineFunction::name));
    Emission.checkSymbols(code, run.reporter());
    FrameCode frames = backEnd.frames(run.convention());
    Zeroization zeroization = run.options().target().zeroization();
    FramedProgram framed =
        new FrameLayout(backEnd.target(), frames, zeroization, run.reporter()).run(code);
    run.evidence.ifPresent(kept -> kept.frames = new Hints(framed));
    return framed;
  }

  private MachineProgram clearStacks(FramedProgram program, Run run) {
    return program
        .withClearing(run.options().target().zeroization())
        .withClearedRegisters(run.clearingRegisters())
        .code();
  }

  private MachineProgram layOutBlocks(MachineProgram code, Run run) {
    MachineProgram placed = backEnd.blockLayout().run(code, run.options().optimise());
    placed
        .functions()
        .forEach(each -> JumpReach.check(each, backEnd.mostJumpedRows(), run.reporter()));
    return placed;
  }
}
