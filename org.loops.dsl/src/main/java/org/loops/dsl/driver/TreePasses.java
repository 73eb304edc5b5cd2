package org.loops.dsl.driver;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.loops.dsl.Options;
import org.loops.dsl.Pass;
import org.loops.dsl.checks.msf.MsfCheck;
import org.loops.dsl.checks.variables.UndefinedVariables;
import org.loops.dsl.deadcode.DeadCode;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.expansion.Expansion;
import org.loops.dsl.frontend.TrialExpansion;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Printer;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Verifier;
import org.loops.dsl.lowering.LoopTuning;
import org.loops.dsl.lowering.Lowering;
import org.loops.dsl.lowering.vector.Vectorisation;
import org.loops.dsl.machine.LaidOutProgram;
import org.loops.dsl.memory.MemoryLayout;
import org.loops.dsl.spills.AutomaticSpills;
import org.loops.dsl.spills.ExplicitSpills;
import org.loops.dsl.spills.RedundantSpills;
import org.loops.dsl.webs.Webs;

/** The steps from the typed program to words and frames. */
final class TreePasses {
  /**
   * What the steps of expansion take from a compilation.
   *
   * @param clearsStacks whether each export function does, with or without an annotation
   */
  private record Setting(
      Expansion.AutoSpill autoSpill, boolean optimise, boolean clearsStacks, Reporter reporter) {}

  /** A step of expansion. These stand apart because plain Jasmin needs them too. */
  private record Row(
      String name, BiFunction<Program, Setting, Program> work, Verifier.Stage stage) {
    Program run(Program program, Run run) {
      Options options = run.options();
      boolean clearsStacks = options.target().stackZero().isPresent();
      return work.apply(
          program,
          new Setting(options.autoSpill(), options.optimise(), clearsStacks, run.reporter()));
    }
  }

  private static final Row RESPILLS =
      new Row(
          "respills", (program, with) -> RedundantSpills.remove(program), Verifier.Stage.RESOLVED);

  private static final List<Row> EXPANSION =
      List.of(
          new Row(
              "auto-spill",
              (program, with) -> spillAutomatically(program, with.autoSpill()),
              Verifier.Stage.LOWERED),
          new Row(
              "inlining",
              (program, with) -> Expansion.expand(program, with.optimise(), with.reporter()),
              Verifier.Stage.INLINED),
          new Row(
              "spills",
              (program, with) -> ExplicitSpills.lower(program, with.reporter()),
              Verifier.Stage.SPILLS_LOWERED),
          new Row(
              "dead-code",
              (program, with) ->
                  with.clearsStacks()
                      ? DeadCode.remove(program)
                      : DeadCode.removeAndWarnOfWipes(program, with.reporter()),
              Verifier.Stage.PRUNED),
          new Row(
              "variables",
              (program, with) -> UndefinedVariables.check(program, with.reporter()),
              Verifier.Stage.RESOLVED),
          new Row(
              "flags",
              (program, with) -> MsfCheck.check(program, with.reporter()),
              Verifier.Stage.RESOLVED),
          RESPILLS,
          new Row(
              "webs",
              (program, with) -> Webs.split(program, with.reporter()),
              Verifier.Stage.EXPANDED));

  private TreePasses() {}

  /** The steps whose result has no extension left, and is what {@code loopc ct} judges. */
  static Chain<Program, Program> lowering() {
    return Chain.<Program>start()
        .then(
            Pass.LOWERING,
            "vector-loops",
            (typed, run) -> VectorPass.run(run.keepSource(typed), run.reporter()),
            new Chain.Form<>(
                Vectorisation::print,
                done -> Verifier.verify(done.program(), Verifier.Stage.TYPED)))
        .then(
            Pass.LOWERING,
            "extensions",
            (vectorised, run) -> lower(vectorised.marked()),
            tree(Verifier.Stage.LOWERED));
  }

  static Chain<Program, LaidOutProgram> table() {
    Chain<Program, Program> chain =
        lowering()
            .then(
                Pass.LOWERING,
                "loop-tuning",
                (lowered, run) -> LoopTuning.tune(lowered),
                tree(Verifier.Stage.LOWERED));
    for (Row row : EXPANSION) {
      chain = chain.then(Pass.EXPANSION, row.name(), row::run, tree(row.stage()));
    }
    return chain
        .then(
            Pass.MEMORY,
            "layout",
            (expanded, run) -> run.keepFrames(layOut(expanded, run.reporter())),
            tree(Verifier.Stage.LAID_OUT).of(LaidOutProgram::program))
        .then(
            Pass.MEMORY,
            "dead-addresses",
            (laidOut, run) ->
                new LaidOutProgram(
                    DeadCode.remove(laidOut.program()), laidOut.frames(), laidOut.data()),
            tree(Verifier.Stage.LAID_OUT).of(LaidOutProgram::program));
  }

  /**
   * All of {@link Pass#EXPANSION}, with no automatic spills and no optimisation. A function with an
   * error is dropped in silence.
   */
  static Program expandPlainly(Program lowered) {
    return silently(EXPANSION, lowered, Expansion.AutoSpill.NONE);
  }

  /** The spills that {@code loopc ct --sct} has taken for stores, and that may not be compiled. */
  static List<Diagnostic> droppedSpills(Program lowered, Expansion.AutoSpill autoSpill) {
    if (lowered.functions().stream()
        .allMatch(each -> !each.isExported() || each.site().has(KnownAnnotation.SCT))) {
      return List.of();
    }
    List<Row> earlier = EXPANSION.subList(0, EXPANSION.indexOf(RESPILLS));
    return RedundantSpills.gadgets(silently(earlier, lowered, autoSpill));
  }

  private static Program silently(List<Row> rows, Program lowered, Expansion.AutoSpill autoSpill) {
    Setting setting = new Setting(autoSpill, false, false, new Reporter());
    Program program = lowered;
    for (Row row : rows) {
      program = row.work().apply(program, setting);
    }
    return program;
  }

  /** See {@link TrialExpansion}. */
  static void expandOnTrial(Program typed, BiConsumer<Site, Expr> subjects) {
    Expansion.observe(lower(typed), subjects);
  }

  static Program lower(Program typed) {
    return Lowering.lower(typed, Driver.TARGET);
  }

  static LaidOutProgram layOut(Program expanded, Reporter reporter) {
    return MemoryLayout.layOut(expanded, Driver.TARGET.addressModes(), reporter);
  }

  static Program spillAutomatically(Program program, Expansion.AutoSpill choice) {
    return switch (choice) {
      case NONE -> program;
      case MARKED -> AutomaticSpills.ofMarked(program);
      case ALL -> AutomaticSpills.ofAll(program);
    };
  }

  static Chain.Form<Program> tree(Verifier.Stage stage) {
    return new Chain.Form<>(Printer::print, program -> Verifier.verify(program, stage));
  }
}
