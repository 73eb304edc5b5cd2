package org.loops.dsl.ide.lsp;

import java.util.List;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.TextEdit;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.syntax.SourceFormatter;

/** The formatter's result as an edit. A file with syntax errors stays as it is. */
final class Formatting {
  private Formatting() {}

  static List<TextEdit> edits(SourceFile file, SourceFormatter formatter) {
    Range whole = Positions.range(new Span(file, 0, file.text().length()));
    return formatter
        .format(file, new Reporter())
        .filter(formatted -> !formatted.equals(file.text()))
        .map(formatted -> List.of(new TextEdit(whole, formatted)))
        .orElse(List.of());
  }
}
