package org.loops.dsl.ide.lsp.text;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.List;
import org.eclipse.lsp4j.TextDocumentContentChangeEvent;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;

/** A file that is open in the editor, under the editor's own spelling of its URI. */
public record Document(String uri, int version, String text) {
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  /** A message without a text fails here, and not in every later build. */
  public Document {
    requireNonNull(text);
  }

  public Path path() {
    return Uris.pathOf(uri);
  }

  public boolean hasByteOrderMark() {
    return text.startsWith(BYTE_ORDER_MARK);
  }

  /**
   * The compiler would drop a byte order mark, but an editor that sends one counts it as a column.
   * A space in its place keeps the positions the same for both.
   */
  String source() {
    return hasByteOrderMark() ? " " + text.substring(1) : text;
  }

  Document edited(int newVersion, List<TextDocumentContentChangeEvent> changes) {
    String result = text;
    for (TextDocumentContentChangeEvent change : changes) {
      String inserted = requireNonNull(change.getText());
      if (change.getRange() == null) {
        result = inserted;
      } else {
        Span old = Positions.span(new SourceFile(uri, result), change.getRange());
        result = result.substring(0, old.start()) + inserted + result.substring(old.end());
      }
    }
    return new Document(uri, newVersion, result);
  }
}
