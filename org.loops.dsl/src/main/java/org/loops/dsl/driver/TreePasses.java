package org.loops.dsl.driver;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.loops.dsl.Observer;
import org.loops.dsl.Options;
import org.loops.dsl.Pass;
import org.loops.dsl.checks.msf.MsfCheck;
import org.loops.dsl.checks.variables.UndefinedVariables;
import org.loops.dsl.deadcode.DeadCode;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.expansion.Expansion;
import org.loops.dsl.frontend.patterns.TrialExpansion;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.analysis.Verifier;
import org.loops.dsl.ir.analysis.Verifier.Stage;
import org.loops.dsl.ir.print.Printer;
import org.loops.dsl.lowering.LoopTuning;
import org.loops.dsl.lowering.Lowering;
import org.loops.dsl.lowering.vector.Vectorisation;
import org.loops.dsl.lowering.vector.plan.VectorUnit.Allocator;
import org.loops.dsl.machine.LaidOutProgram;
import org.loops.dsl.memory.MemoryLayout;
import org.loops.dsl.spills.AutomaticSpills;
import org.loops.dsl.spills.ExplicitSpills;
import org.loops.dsl.spills.RedundantSpills;
import org.loops.dsl.webs.Webs;

/** The steps from the typed program to words and frames. */
final class TreePasses {
  /** A step of expansion. These stand apart because plain Jasmin needs them too. */
  private record Row(String name, BiFunction<Program, Run, Program> work, Stage stage) {}

  private static final Row RESPILLS =
      new Row("respills", (program, run) -> RedundantSpills.remove(program), Stage.RESOLVED);

  private static final List<Row> EXPANSION =
      List.of(
          new Row(
              "auto-spill",
              (program, run) -> spillAutomatically(program, run.options().autoSpill()),
              Stage.LOWERED),
          new Row(
              "inlining",
              (program, run) -> Expansion.expand(program, run.options().optimise(), run.reporter()),
              Stage.INLINED),
          new Row("spills", reporting(ExplicitSpills::lower), Stage.SPILLS_LOWERED),
          new Row("dead-code", TreePasses::removeDeadCode, Stage.PRUNED),
          new Row("variables", reporting(UndefinedVariables::check), Stage.RESOLVED),
          new Row("flags", reporting(MsfCheck::check), Stage.RESOLVED),
          RESPILLS,
          new Row("webs", reporting(Webs::split), Stage.EXPANDED));

  private TreePasses() {}

  /** The steps whose result has no extension left, and is what {@code loopc ct} judges. */
  static Chain<Program, Program> lowering() {
    Chain.Form<Vectorisation> vectorised =
        new Chain.Form<>(
            Vectorisation::print, done -> Verifier.verify(done.program(), Stage.TYPED));
    return Chain.<Program>start()
        .then(Pass.LOWERING, "vector-loops", TreePasses::vectorise, vectorised)
        .then(
            Pass.LOWERING, "extensions", (done, run) -> lower(done.marked()), tree(Stage.LOWERED));
  }

  static Chain<Program, LaidOutProgram> table() {
    BiFunction<Program, Run, Program> tune = (lowered, run) -> LoopTuning.tune(lowered);
    var chain = lowering().then(Pass.LOWERING, "loop-tuning", tune, tree(Stage.LOWERED));
    for (Row row : EXPANSION) {
      chain = chain.then(Pass.EXPANSION, row.name(), row.work(), tree(row.stage()));
    }
    Chain.Form<LaidOutProgram> laidOut = tree(Stage.LAID_OUT).of(LaidOutProgram::program);
    return chain
        .then(Pass.MEMORY, "layout", TreePasses::layOutAndKeepFrames, laidOut)
        .then(Pass.MEMORY, "dead-addresses", TreePasses::removeDeadAddresses, laidOut);
  }

  private static BiFunction<Program, Run, Program> reporting(
      BiFunction<Program, Reporter, Program> work) {
    return (program, run) -> work.apply(program, run.reporter());
  }

  private static Vectorisation vectorise(Program typed, Run run) {
    run.source = typed;
    Vectorisation done = VectorPass.run(typed, Allocator.LOOPC, run.reporter());
    run.evidence.ifPresent(kept -> kept.vectorised = done.hinted());
    return done;
  }

  /** A dropped wipe does no harm where every export function clears its stack. */
  private static Program removeDeadCode(Program program, Run run) {
    Program pruned =
        run.options().target().stackZero().isPresent()
            ? DeadCode.remove(program)
            : DeadCode.removeAndWarnOfWipes(program, run.reporter());
    run.debug.ifPresent(notes -> notes.pruned(program, pruned));
    return pruned;
  }

  private static LaidOutProgram layOutAndKeepFrames(Program given, Run run) {
    Program expanded = run.debug.map(notes -> notes.withOwnSites(given)).orElse(given);
    run.evidence.ifPresent(kept -> kept.expanded = expanded);
    LaidOutProgram laidOut = layOut(expanded, run.reporter());
    run.frames = laidOut.frames();
    return laidOut;
  }

  private static LaidOutProgram removeDeadAddresses(LaidOutProgram laidOut, Run run) {
    LaidOutProgram pruned = laidOut.with(DeadCode.remove(laidOut.program()));
    run.evidence.ifPresent(kept -> kept.laidOut = pruned);
    run.debug.ifPresent(notes -> notes.laidOut(laidOut, pruned.program()));
    return pruned;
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
    Options options = Options.builder().autoSpill(autoSpill).optimise(false).build();
    Run silent = new Run(options, Observer.NONE, Pass.EXPANSION);
    Program program = lowered;
    for (Row row : rows) {
      program = row.work().apply(program, silent);
    }
    return program;
  }

  /** See {@link TrialExpansion}. */
  static void expandOnTrial(Program typed, BiConsumer<Site, Expr> subjects) {
    Expansion.observe(lower(typed), subjects);
  }

  static Program lower(Program typed) {
    return Lowering.lower(typed, typed.target());
  }

  static LaidOutProgram layOut(Program expanded, Reporter reporter) {
    return MemoryLayout.layOut(expanded, reporter);
  }

  static Program spillAutomatically(Program program, Expansion.AutoSpill choice) {
    return switch (choice) {
      case NONE -> program;
      case MARKED -> AutomaticSpills.ofMarked(program);
      case ALL -> AutomaticSpills.ofAll(program);
    };
  }

  static Chain.Form<Program> tree(Stage stage) {
    return new Chain.Form<>(Printer::print, program -> Verifier.verify(program, stage));
  }
}
