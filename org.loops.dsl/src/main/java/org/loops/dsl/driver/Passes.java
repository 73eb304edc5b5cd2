package org.loops.dsl.driver;

import java.util.Optional;
import java.util.function.Consumer;
import org.loops.dsl.Pass;
import org.loops.dsl.Product;
import org.loops.dsl.Step;
import org.loops.dsl.backend.BackEnd;
import org.loops.dsl.backend.emit.Assembly;
import org.loops.dsl.checks.safety.SafetyChecker;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.Analysis;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.analysis.AlignedAccesses;
import org.loops.dsl.ir.analysis.Verifier;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.plain.EmptyArrays;
import org.loops.dsl.plain.PlainJasmin;

/** The table of steps, and the rows that leave the program as it is. */
final class Passes {
  static final Step FRONT_END = new Step("frontend", Pass.FRONTEND);

  static final Chain.Form<Program> TYPED = TreePasses.tree(Verifier.Stage.TYPED);
  private static final Chain.Form<Assembly> TEXT = new Chain.Form<>(Assembly::text, text -> {});

  /** Stands apart, since a run that stops before it still has its assembly. */
  static final Chain<Assembly, Assembly> VALIDATION =
      Chain.<Assembly>start().then(Pass.VALIDATION, "validation", ValidationPass::run, TEXT);

  private Passes() {}

  /** Only the steps that make code. */
  static Chain<Program, MachineProgram> code(BackEnd backEnd) {
    return new MachinePasses(backEnd).after(TreePasses.table());
  }

  static Chain<Program, Assembly> table(BackEnd backEnd) {
    return Chain.<Program>start()
        .then(Pass.FRONTEND, "safety", Passes::proveSafety, TYPED)
        .then(code(backEnd))
        .aside(Pass.EMISSION, "plain-jasmin", run -> writePlainly(run.source, run))
        .then(Pass.EMISSION, "emission", new MachinePasses(backEnd)::emit, TEXT);
  }

  /** Gives no text unless it is asked for, and the program is not refused. */
  static String writePlainly(Program sliced, Run run) {
    if (run.options().products().contains(Product.JASMIN)) {
      PlainJasmin.checkIntrinsics(sliced, run.reporter());
      if (!run.isRefused()) {
        boolean debug = run.options().target().debug();
        PlainJasmin plain = Driver.plainJasmin(sliced);
        EmptyArrays.refuse(plain.program(), run.reporter());
        run.plain = Optional.of(plain.text(run.analysis.transcript(), debug));
      }
    }
    return run.plain.orElse("");
  }

  private static Program proveSafety(Program sliced, Run run) {
    run.safety =
        run.options()
            .safety()
            .map(request -> prove(AlignedAccesses.demandedIn(sliced), request, run));
    return sliced;
  }

  private static SafetyChecker.Report prove(
      Program sliced, SafetyChecker.Request request, Run run) {
    Analysis source = run.analysis;
    Consumer<Reporter> layOut = trial -> {};
    // After an error, some functions are missing.
    if (!run.reporter().hasErrors()) {
      request
          .faults(source.program(), new Span(source.files().get(0), 0, 0))
          .forEach(run.reporter()::report);
      layOut =
          trial -> TreePasses.layOut(TreePasses.expandPlainly(TreePasses.lower(sliced)), trial);
    }
    return SafetyChecker.check(
        sliced, source.safety(), request, layOut, run.reporter(), run::isCancelled);
  }
}
