package org.loops.dsl.ide.lsp.views;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.driver.VectorPass;
import org.loops.dsl.ide.lsp.workspace.Build;
import org.loops.dsl.ide.lsp.workspace.CheckedFile;
import org.loops.dsl.ide.lsp.workspace.MachineView;
import org.loops.dsl.ide.lsp.workspace.NestedStatement;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.lowering.vector.VectorLoop;

/** Shows what {@code #[vector]} makes of a loop, and offers it on a loop that would take it. */
public final class VectorView {
  private VectorView() {}

  /** The loop with that head, once for each time that it is inlined or unrolled. */
  static List<VectorLoop> copies(Build build, Span head) {
    return build.vectorLoops().stream().filter(loop -> loop.span().equals(head)).toList();
  }

  static String label(List<VectorLoop> copies) {
    return copies.stream().map(VectorLoop::shape).distinct().collect(joining(", "));
  }

  static String plan(List<VectorLoop> copies) {
    return copies.stream()
        .map(loop -> "It runs as %s: %s.".formatted(loop.shape(), String.join("; ", loop.facts())))
        .distinct()
        .collect(joining("\n\n"));
  }

  public static Optional<Fix> offer(CheckedFile file, Span cursor) {
    return NestedStatement.innermost(file.statements(), cursor)
        .map(NestedStatement::asking)
        .filter(
            at ->
                isCandidate(at)
                    && file.build().runsVectorLoops()
                    && !mayBeLeftOut(at, file.build().machine()))
        .flatMap(
            at ->
                VectorPass.trial(file.build().program(), at.statement().site())
                    .map(
                        loop ->
                            new Fix(
                                "Run as %s with `#[vector]`".formatted(loop.shape()),
                                List.of(),
                                List.of(new Fix.Annotating(at.span(), "#[vector]")))));
  }

  private static boolean isCandidate(NestedStatement at) {
    Statement statement = at.statement();
    return !statement.site().has(KnownAnnotation.VECTOR)
        && ((statement instanceof ForLoop && !(statement instanceof Statement.For))
            || statement.isQuantified());
  }

  /** If an error keeps a loop from the allocator, no trial tells whether its vector code fits. */
  private static boolean mayBeLeftOut(NestedStatement loop, MachineView machine) {
    return machine.diagnostics().stream().anyMatch(Diagnostic::isError)
        && machine.assembly().stream()
            .flatMap(line -> line.site().stream())
            .noneMatch(site -> loop.span().contains(site.span()));
  }
}
