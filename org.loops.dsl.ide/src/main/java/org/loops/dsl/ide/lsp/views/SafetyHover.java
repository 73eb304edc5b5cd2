package org.loops.dsl.ide.lsp.views;

import java.util.Optional;
import org.loops.dsl.checks.safety.SafetyChecker;
import org.loops.dsl.frontend.Symbol;
import org.loops.dsl.frontend.SymbolIndex;
import org.loops.dsl.ide.lsp.workspace.CheckedFile;

/** What the safety check, if it is on, has found of a name. */
final class SafetyHover {
  private SafetyHover() {}

  static Optional<String> of(SymbolIndex.Occurrence name, CheckedFile file) {
    if (file.workspace().settings().compiler().safety().isEmpty()) {
      return Optional.empty();
    }
    Optional<SafetyChecker.Report> report = file.build().machine().safety();
    if (name.symbol().kind() != Symbol.Kind.FUNCTION) {
      return report.flatMap(found -> found.ranges().at(name.span())).map("Range: %s."::formatted);
    }
    return report.stream()
        .flatMap(found -> found.verdicts().stream())
        .filter(verdict -> verdict.function().equals(name.symbol().qualifiedName()))
        .map(verdict -> "```\n" + verdict.text() + "```")
        .findFirst();
  }
}
