package org.loops.dsl.tests.lsp;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.lsp4j.CodeAction;
import org.eclipse.lsp4j.CodeActionContext;
import org.eclipse.lsp4j.CodeActionParams;
import org.eclipse.lsp4j.CompletionParams;
import org.eclipse.lsp4j.DefinitionParams;
import org.eclipse.lsp4j.Diagnostic;
import org.eclipse.lsp4j.DidChangeTextDocumentParams;
import org.eclipse.lsp4j.DidCloseTextDocumentParams;
import org.eclipse.lsp4j.DidOpenTextDocumentParams;
import org.eclipse.lsp4j.DocumentHighlightParams;
import org.eclipse.lsp4j.DocumentSymbolParams;
import org.eclipse.lsp4j.FoldingRangeRequestParams;
import org.eclipse.lsp4j.HoverParams;
import org.eclipse.lsp4j.InlayHintParams;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.RenameParams;
import org.eclipse.lsp4j.SemanticTokensLegend;
import org.eclipse.lsp4j.SemanticTokensParams;
import org.eclipse.lsp4j.SignatureHelpParams;
import org.eclipse.lsp4j.TextDocumentContentChangeEvent;
import org.eclipse.lsp4j.TextDocumentIdentifier;
import org.eclipse.lsp4j.TextDocumentItem;
import org.eclipse.lsp4j.TextEdit;
import org.eclipse.lsp4j.VersionedTextDocumentIdentifier;
import org.eclipse.lsp4j.WorkspaceEdit;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.eclipse.lsp4j.services.TextDocumentService;

/** An open file. A place in it is named by a piece of its text, with a {@code ^} at the cursor. */
final class Buffer {
  private static final Pattern LINE_END = Pattern.compile("\r\n|\r|\n");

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

  /** Each semantic token, as its text, its type and its modifiers. */
  List<String> tokens() {
    SemanticTokensLegend legend = editor.offered().getSemanticTokensProvider().getLegend();
    List<Integer> data =
        Editor.get(documents().semanticTokensFull(new SemanticTokensParams(id()))).getData();
    List<String> tokens = new ArrayList<>();
    int line = 0;
    int column = 0;
    for (int at = 0; at < data.size(); at += 5) {
      line += data.get(at);
      column = data.get(at + 1) + (data.get(at) == 0 ? column : 0);
      Range range =
          new Range(new Position(line, column), new Position(line, column + data.get(at + 2)));
      tokens.add(
          slice(text(), range)
              + " "
              + legend.getTokenTypes().get(data.get(at + 3))
              + " "
              + BitSet.valueOf(new long[] {data.get(at + 4)}).stream()
                  .mapToObj(legend.getTokenModifiers()::get)
                  .toList());
    }
    return tokens;
  }

  Range whole() {
    return new Range(position(0), position(text.length()));
  }

  List<CodeAction> actions(Range range) {
    var params = new CodeActionParams(id(), range, new CodeActionContext(List.of()));
    return Editor.get(documents().codeAction(params)).stream().map(Either::getRight).toList();
  }

  List<CodeAction> actions(String place) {
    return actions(new Range(at(place), at(place)));
  }

  WorkspaceEdit rename(String place, String name) {
    return Editor.get(documents().rename(new RenameParams(id(), at(place), name)));
  }

  /** The answers to each request that takes any position. */
  List<Object> askEverything(Position at) {
    TextDocumentService server = documents();
    TextDocumentIdentifier id = id();
    return Stream.of(
            server.completion(new CompletionParams(id, at)),
            server.signatureHelp(new SignatureHelpParams(id, at)),
            server.hover(new HoverParams(id, at)),
            server.definition(new DefinitionParams(id, at)),
            server.documentHighlight(new DocumentHighlightParams(id, at)),
            server.documentSymbol(new DocumentSymbolParams(id)),
            server.foldingRange(new FoldingRangeRequestParams(id)),
            server.semanticTokensFull(new SemanticTokensParams(id)),
            server.inlayHint(new InlayHintParams(id, whole())),
            server.codeAction(new CodeActionParams(id, whole(), new CodeActionContext(List.of()))),
            server.codeAction(
                new CodeActionParams(id, new Range(at, at), new CodeActionContext(List.of()))))
        .<Object>map(Editor::get)
        .toList();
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
    return lineStarts(text).get(position.getLine()) + position.getCharacter();
  }

  Position position(int offset) {
    List<Integer> starts = lineStarts(text.substring(0, offset));
    int line = starts.size() - 1;
    return new Position(line, offset - starts.get(line));
  }

  private static List<Integer> lineStarts(String text) {
    return Stream.concat(Stream.of(0), LINE_END.matcher(text).results().map(MatchResult::end))
        .toList();
  }

  private int find(String piece) {
    int start = text.indexOf(piece);
    if (start < 0) {
      throw new AssertionError("no `" + piece + "` in\n" + text);
    }
    return start;
  }
}
