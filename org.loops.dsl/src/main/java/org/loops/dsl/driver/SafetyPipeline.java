package org.loops.dsl.driver;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.Pass;
import org.loops.dsl.Product;
import org.loops.dsl.checks.safety.SafetyChecker;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.Analysis;
import org.loops.dsl.ir.AlignedAccesses;
import org.loops.dsl.ir.ArgumentAlignments;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.SafetyDemands;
import org.loops.dsl.lowering.Lowering;
import org.loops.dsl.memory.MemoryLayout;

/** Runs the safety check within a compilation, on the slice of the source that is compiled. */
record SafetyPipeline(Analysis source, Program sliced, Run run) {
  /** Gives nothing unless the check is asked for. */
  Optional<SafetyChecker.Report> prove() {
    return run.options().safety().map(request -> run.blaming(Pass.FRONTEND, () -> prove(request)));
  }

  private SafetyChecker.Report prove(SafetyChecker.Request request) {
    SafetyDemands demands = source.safety();
    // After an error, some functions are missing.
    if (!run.reporter().hasErrors()) {
      Span start = new Span(source.files().get(0), 0, 0);
      request
          .pointers()
          .forEach(part -> part.faults(source.program(), start).forEach(run.reporter()::report));
      demands = demands.with(displacedArrays());
    }
    return SafetyChecker.check(sliced, demands, request, run.reporter(), run::isCancelled);
  }

  /** The check takes each stack array as aligned. Only a layout shows where one is not. */
  private List<Diagnostic> displacedArrays() {
    Reporter trial = new Reporter();
    if (AlignedAccesses.occurIn(sliced)) {
      MemoryLayout.layOut(TreePasses.expandPlainly(Lowering.lower(sliced, Driver.TARGET)), trial);
    }
    return trial.diagnostics().stream()
        .filter(each -> each.code() == Code.MAY_BE_MISALIGNED)
        .toList();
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
