package org.loops.dsl.driver;

import org.loops.dsl.backend.BackEnd;
import org.loops.dsl.backend.Hints;
import org.loops.dsl.backend.emit.Assembly;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.ir.Program;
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
    BackEnd backEnd = Processor.DEFAULT.backEnd();
    CompiledCode code =
        new CompiledCode(
            new SourceFile(OWN_TEXT, assembly.text()),
            backEnd.reader(run.options().target().platform()),
            backEnd.target(),
            run.convention(),
            hints);
    int copyBytes = run.options().optimise() ? typed.pointer().bytes() : 1;
    return new Stages(typed, vectorised, expanded, laidOut, code, copyBytes);
  }
}
