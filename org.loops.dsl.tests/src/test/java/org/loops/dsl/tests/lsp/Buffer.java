package org.loops.dsl.tests.lsp;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.eclipse.lsp4j.Diagnostic;
import org.eclipse.lsp4j.DidChangeTextDocumentParams;
import org.eclipse.lsp4j.DidCloseTextDocumentParams;
import org.eclipse.lsp4j.DidOpenTextDocumentParams;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.TextDocumentContentChangeEvent;
import org.eclipse.lsp4j.TextDocumentIdentifier;
import org.eclipse.lsp4j.TextDocumentItem;
import org.eclipse.lsp4j.TextEdit;
import org.eclipse.lsp4j.VersionedTextDocumentIdentifier;
import org.eclipse.lsp4j.services.TextDocumentService;

/** An open file. A place in it is named by a piece of its text, with a {@code ^} at the cursor. */
final class Buffer {
  private final Editor editor;
  private final Path path;
  private String text;
  private volatile int version;

  Buffer(Editor editor, Path path, String text) {
    this.editor = editor;
    this.path = path;
    this.text = text;
    this.version = editor.nextVersion();
    documents()
        .didOpen(
            new DidOpenTextDocumentParams(
                new TextDocumentItem(id().getUri(), "jasmin", version, text)));
  }

  TextDocumentService documents() {
    return editor.server().getTextDocumentService();
  }

  Path path() {
    return path;
  }

  String text() {
    return text;
  }

  int version() {
    return version;
  }

  TextDocumentIdentifier id() {
    return new TextDocumentIdentifier(path.toUri().toString());
  }

  List<Diagnostic> diagnostics() {
    return editor.diagnostics(path);
  }

  List<String> codes() {
    return diagnostics().stream().map(each -> each.getCode().getLeft()).toList();
  }

  /** At the start of the piece, if it has no {@code ^}. */
  Position at(String piece) {
    return position(find(piece.replace("^", "")) + Math.max(0, piece.indexOf('^')));
  }

  Range whole() {
    return new Range(position(0), position(text.length()));
  }

  /** Sends the edit, and does not wait. */
  void type(int start, int end, String replacement) {
    Range range = new Range(position(start), position(end));
    text = text.substring(0, start) + replacement + text.substring(end);
    version = editor.nextVersion();
    documents()
        .didChange(
            new DidChangeTextDocumentParams(
                new VersionedTextDocumentIdentifier(id().getUri(), version),
                List.of(new TextDocumentContentChangeEvent(range, replacement))));
  }

  void replace(String piece, String replacement) {
    int start = find(piece);
    editor.settle(() -> type(start, start + piece.length(), replacement));
  }

  void apply(List<? extends TextEdit> edits) {
    editor.settle(() -> type(0, text.length(), edited(text, edits)));
  }

  void close() {
    editor.buffers().remove(this);
    documents().didClose(new DidCloseTextDocumentParams(id()));
  }

  static String edited(String text, List<? extends TextEdit> edits) {
    StringBuilder result = new StringBuilder();
    int done = 0;
    List<TextEdit> sorted = new ArrayList<>(edits);
    sorted.sort(Comparator.comparingInt(edit -> offset(text, edit.getRange().getStart())));
    for (TextEdit edit : sorted) {
      result.append(text, done, offset(text, edit.getRange().getStart())).append(edit.getNewText());
      done = offset(text, edit.getRange().getEnd());
    }
    return result.append(text, done, text.length()).toString();
  }

  static String slice(String text, Range range) {
    return text.substring(offset(text, range.getStart()), offset(text, range.getEnd()));
  }

  private static int offset(String text, Position position) {
    int start = 0;
    for (int line = 0; line < position.getLine(); line++) {
      start = text.indexOf('\n', start) + 1;
    }
    return start + position.getCharacter();
  }

  private Position position(int offset) {
    int line = (int) text.substring(0, offset).chars().filter(each -> each == '\n').count();
    return new Position(line, offset - text.lastIndexOf('\n', offset - 1) - 1);
  }

  private int find(String piece) {
    int start = text.indexOf(piece);
    if (start < 0) {
      throw new AssertionError("no `" + piece + "` in\n" + text);
    }
    return start;
  }
}
