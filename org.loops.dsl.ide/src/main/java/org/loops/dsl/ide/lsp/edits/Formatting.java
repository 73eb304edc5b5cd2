package org.loops.dsl.ide.lsp.edits;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.eclipse.lsp4j.TextEdit;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ide.lsp.text.Document;
import org.loops.dsl.ide.lsp.text.Positions;
import org.loops.dsl.ide.lsp.workspace.Workspace;
import org.loops.dsl.syntax.SourceFormatter;

/** The formatter's result as an edit. A file with syntax errors stays as it is. */
public final class Formatting {
  private Formatting() {}

  /** The edit starts after a byte order mark that the editor has sent. */
  public static Optional<List<TextEdit>> edits(
      Path path, Workspace workspace, SourceFormatter formatter) {
    int start =
        workspace.texts().document(path).filter(Document::hasByteOrderMark).isPresent() ? 1 : 0;
    return workspace
        .tree(path)
        .map(tree -> edits(new Span(tree.file(), start, tree.file().text().length()), formatter));
  }

  private static List<TextEdit> edits(Span whole, SourceFormatter formatter) {
    return formatter
        .format(whole.file(), new Reporter())
        .filter(formatted -> !formatted.equals(whole.text()))
        .map(formatted -> List.of(new TextEdit(Positions.range(whole), formatted)))
        .orElse(List.of());
  }
}
