package org.loops.dsl.driver;

import org.loops.dsl.backend.BackEnd;
import org.loops.dsl.backend.Hints;
import org.loops.dsl.backend.emit.Assembly;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.analysis.Checkpoint;
import org.loops.dsl.ir.analysis.CutPoints;
import org.loops.dsl.lowering.LoopTuning;
import org.loops.dsl.machine.CodeHints;
import org.loops.dsl.machine.LaidOutProgram;
import org.loops.dsl.validator.Stages;
import org.loops.dsl.validator.assembly.CompiledCode;

/** The forms of a program that the validator needs. A run that does not validate keeps none. */
final class Evidence {
  /** What messages call loopc's own text. */
  private static final String OWN_TEXT = "the compiled code";

  Program typed;
  Program vectorised;
  Program expanded;
  LaidOutProgram laidOut;
  Hints frames;
  CodeHints hints;

  Stages stages(Assembly assembly, Run run) {
    BackEnd backEnd = run.backEnd();
    AssemblyOptions file = run.options().target();
    CompiledCode code =
        new CompiledCode(
            new SourceFile(OWN_TEXT, assembly.text()),
            backEnd.reader(file.platform()),
            backEnd.target(),
            run.convention(),
            new CompiledCode.Promises(
                file.features(), file.symbolPrefix(), run.clearingRegisters()),
            hints);
    int copyBytes = run.options().optimise() ? typed.pointer().bytes() : 1;
    return new Stages(typed, vectorised, lowered(), expanded, laidOut, code, copyBytes);
  }

  /** Cut points would be in the way of the later steps, so they get a lowering of their own. */
  private Program lowered() {
    Program marked =
        vectorised.mapFunctions(
            each -> needsCuts(each) ? Checkpoint.dropAll(CutPoints.insert(each)) : each);
    return LoopTuning.tune(TreePasses.lower(marked));
  }

  private static boolean needsCuts(Function function) {
    return Statement.flatten(function.body()).stream()
        .anyMatch(each -> each instanceof Statement.Extension || CutPoints.isCut(each));
  }
}
