package org.loops.dsl.ide.lsp.workspace;

import org.eclipse.lsp4j.DiagnosticRelatedInformation;
import org.eclipse.lsp4j.DiagnosticSeverity;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.Range;
import org.loops.dsl.PassFailure;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.ide.lsp.protocol.ClientFeatures;
import org.loops.dsl.ide.lsp.protocol.ClientFeatures.Feature;
import org.loops.dsl.ide.lsp.text.Positions;

/** The compiler's messages in the protocol's form. */
public final class Diagnostics {
  private static final String SOURCE = "loopc";

  private Diagnostics() {}

  public static org.eclipse.lsp4j.Diagnostic translate(
      Diagnostic diagnostic, Workspace workspace, ClientFeatures features) {
    StringBuilder message = new StringBuilder(diagnostic.message());
    if (!features.has(Feature.RELATED_PLACES)) {
      for (Diagnostic.Label label : diagnostic.labels()) {
        message.append("\n%s: %s".formatted(Positions.describe(label.span()), label.text()));
      }
    }
    diagnostic.cures().forEach(cure -> message.append("\nhelp: ").append(cure));
    boolean fatal = workspace.settings().compiler().warnings().isFatal(diagnostic);
    var translated =
        new org.eclipse.lsp4j.Diagnostic(
            Positions.range(diagnostic.span()),
            message.toString(),
            fatal ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
            SOURCE,
            diagnostic.code().id());
    if (features.has(Feature.RELATED_PLACES)) {
      translated.setRelatedInformation(
          diagnostic.labels().stream()
              .map(
                  label ->
                      new DiagnosticRelatedInformation(
                          workspace.texts().location(label.span()), label.text()))
              .toList());
    }
    return translated;
  }

  public static org.eclipse.lsp4j.Diagnostic translate(PassFailure bug) {
    return atStart(
        "internal error %s (a bug in loopc; the server's log shows where)"
            .formatted(bug.getMessage()),
        DiagnosticSeverity.Error);
  }

  public static org.eclipse.lsp4j.Diagnostic ofSlice(String message) {
    return atStart(
        message
            + "\nhelp: only the functions that it names get hints and the errors of later passes",
        DiagnosticSeverity.Warning);
  }

  private static org.eclipse.lsp4j.Diagnostic atStart(String message, DiagnosticSeverity severity) {
    return new org.eclipse.lsp4j.Diagnostic(
        new Range(new Position(0, 0), new Position(0, 0)), message, severity, SOURCE);
  }
}
