package org.loops.dsl.ide.lsp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import org.eclipse.lsp4j.TextDocumentContentChangeEvent;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;

/** A file that is open in the editor, under the editor's own spelling of its URI. */
record Document(String uri, int version, String text) {
  Path path() {
    return pathOf(uri);
  }

  /** A buffer that was never saved gets a path in the working directory, where no file is. */
  static Path pathOf(String uri) {
    return uri.startsWith("file:")
        ? Path.of(URI.create(URI.create(uri).toASCIIString()))
        : Path.of(URLEncoder.encode(uri, UTF_8)).toAbsolutePath();
  }

  Document edited(int newVersion, List<TextDocumentContentChangeEvent> changes) {
    String result = text;
    for (TextDocumentContentChangeEvent change : changes) {
      if (change.getRange() == null) {
        result = change.getText();
      } else {
        Span old = Positions.span(new SourceFile(uri, result), change.getRange());
        result = result.substring(0, old.start()) + change.getText() + result.substring(old.end());
      }
    }
    return new Document(uri, newVersion, result);
  }
}
