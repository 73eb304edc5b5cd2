package org.loops.dsl.driver;

import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.loops.dsl.Pass;
import org.loops.dsl.Product;
import org.loops.dsl.checks.safety.SafetyChecker;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.Analysis;
import org.loops.dsl.ir.ArgumentAlignments;
import org.loops.dsl.ir.Program;
import org.loops.dsl.lowering.Lowering;
import org.loops.dsl.memory.MemoryLayout;

/** Runs the safety check within a compilation, on the slice of the source that is compiled. */
record SafetyPipeline(Analysis source, Program sliced, Run run) {
  /** Gives nothing unless the check is asked for. */
  Optional<SafetyChecker.Report> prove() {
    return run.options().safety().map(request -> run.blaming(Pass.FRONTEND, () -> prove(request)));
  }

  private SafetyChecker.Report prove(SafetyChecker.Request request) {
    // After an error, some functions are missing.
    boolean isWhole = !run.reporter().hasErrors();
    if (isWhole) {
      request
          .faults(source.program(), new Span(source.files().get(0), 0, 0))
          .forEach(run.reporter()::report);
    }
    Consumer<Reporter> layOut =
        trial -> {
          if (isWhole) {
            MemoryLayout.layOut(
                TreePasses.expandPlainly(Lowering.lower(sliced, Driver.TARGET)), trial);
          }
        };
    return SafetyChecker.check(
        sliced, source.safety(), request, layOut, run.reporter(), run::isCancelled);
  }

  /** For the products that tell callers, so that these hear just what the check presumes. */
  ArgumentAlignments alignments(Optional<SafetyChecker.Report> proved) {
    Set<Product> telling = Set.of(Product.HEADER, Product.EXPORT_INFO);
    if (run.isRefused() || Collections.disjoint(run.options().products(), telling)) {
      return new ArgumentAlignments(Map.of());
    }
    if (proved.isPresent()) {
      return proved.get().alignments();
    }
    return run.blaming(
        Pass.EMISSION,
        () -> SafetyChecker.alignments(sliced, source.safety(), run.reporter(), run::isCancelled));
  }
}
