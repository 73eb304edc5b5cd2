package org.loops.dsl.ide.lsp.workspace;

import java.util.List;
import java.util.stream.Stream;
import org.eclipse.lsp4j.Position;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.context.SymbolIndex;
import org.loops.dsl.ide.lsp.text.Positions;
import org.loops.dsl.syntax.SyntaxTree;

/** A file as the front end saw it, on the walk from one entry. */
public record CheckedFile(Workspace workspace, Build build, SyntaxTree tree) {
  public SourceFile file() {
    return tree.file();
  }

  public Span at(Position position) {
    int offset = Positions.offset(file(), position);
    return new Span(file(), offset, offset);
  }

  public Stream<SymbolIndex.Occurrence> occurrences() {
    return build.symbols().occurrences().stream().filter(each -> each.span().file() == file());
  }

  /** One for each meaning that the name under the cursor has. */
  public List<SymbolIndex.Occurrence> occurrencesAt(Span cursor) {
    return occurrences().filter(each -> each.span().contains(cursor)).toList();
  }

  /** The statements of this file's functions that have no errors, the outer before the inner. */
  public List<NestedStatement> statements() {
    return NestedStatement.in(build.program(), file());
  }
}
