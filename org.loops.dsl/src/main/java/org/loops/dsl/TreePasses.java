package org.loops.dsl;

import org.loops.dsl.expansion.Expansion;
import org.loops.dsl.ir.Printer;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Verifier;
import org.loops.dsl.lowering.LoopTuning;
import org.loops.dsl.lowering.Lowering;
import org.loops.dsl.machine.LaidOutProgram;
import org.loops.dsl.memory.MemoryLayout;

/** The steps from the typed program to words and frames. */
final class TreePasses {
  private TreePasses() {}

  static Chain<Program, LaidOutProgram> table() {
    return Chain.<Program>start()
        .then(
            Pass.LOWERING,
            "extensions",
            (typed, run) -> Lowering.lower(typed, Pipeline.TARGET),
            tree(Verifier.Stage.LOWERED))
        .then(
            Pass.LOWERING,
            "loop-tuning",
            (lowered, run) -> LoopTuning.tune(lowered),
            tree(Verifier.Stage.LOWERED))
        .then(Pass.EXPANSION, "expansion", TreePasses::expand, tree(Verifier.Stage.EXPANDED))
        .then(
            Pass.MEMORY,
            "memory",
            (expanded, run) -> run.keepFrames(MemoryLayout.layOut(expanded, run.reporter())),
            tree(Verifier.Stage.LAID_OUT).of(LaidOutProgram::program));
  }

  private static Program expand(Program lowered, Run run) {
    var options = new Expansion.Options(run.options().autoSpill(), run.options().optimise());
    return Expansion.expand(lowered, options, run.reporter());
  }

  static Chain.Form<Program> tree(Verifier.Stage stage) {
    return new Chain.Form<>(Printer::print, program -> Verifier.verify(program, stage));
  }
}
