package org.loops.dsl.tests.lsp;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.loops.dsl.tests.lsp.Editor.get;

import com.google.gson.JsonParser;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.eclipse.lsp4j.CodeActionContext;
import org.eclipse.lsp4j.CodeActionParams;
import org.eclipse.lsp4j.CompletionParams;
import org.eclipse.lsp4j.DefinitionParams;
import org.eclipse.lsp4j.DocumentHighlightParams;
import org.eclipse.lsp4j.DocumentSymbolParams;
import org.eclipse.lsp4j.FoldingRangeRequestParams;
import org.eclipse.lsp4j.HoverParams;
import org.eclipse.lsp4j.InlayHintParams;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.SemanticTokensParams;
import org.eclipse.lsp4j.SignatureHelpParams;
import org.eclipse.lsp4j.TextDocumentIdentifier;
import org.eclipse.lsp4j.jsonrpc.ResponseErrorException;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseErrorCode;
import org.eclipse.lsp4j.services.TextDocumentService;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.loops.dsl.tests.harness.Tools;

@ExtendWith(Project.Provider.class)
class RobustnessTest {
  private static final String PROGRAM =
      """
      require "lib.jinc" /* a /* nested */ comment */
      namespace A { param int N = 4; type t = u64; u8[2] g = "hi"; }
      #[returnaddress="stack"] fn g(reg ptr u64[A::N] a) -> reg u64 {
        reg A::t i, x, y; x = 0;
        for i = 0 to A::N [spill] { ?{}, x = #ADD(x, a[i]); }
        i = 0; while (i < 4) { i += 1; }
        if for any y in a: (y == x) { #bits_lsb(x:32, y:32) = i; }
        return x;
      }
      export fn f(reg ptr u64[4] a) -> reg u64 { reg u64 x = g(a); return x; }
      """;

  /** Every request, after each few characters of a program and of its end. */
  @Test
  void halfTypedCodeGetsAnswers(Project project) {
    project.write("lib.jinc", "");
    Buffer buffer = project.open("");
    List<String> before = project.editor().messages();
    for (int length = 0; length < PROGRAM.length(); length += 3) {
      String tail = length % 2 == 0 ? "" : PROGRAM.substring(PROGRAM.indexOf('\n', length));
      buffer.type(0, buffer.text().length(), PROGRAM.substring(0, length) + tail);
      askEverything(buffer, buffer.at(PROGRAM.substring(0, length) + "^"));
    }
    project.editor().settle(() -> buffer.type(0, buffer.text().length(), PROGRAM));
    assertThat(buffer.diagnostics()).isEmpty();
    assertThat(project.editor().messages()).isEqualTo(before);
  }

  @Test
  void aPositionPastTheEndIsTheEnd(Project project) {
    Buffer buffer = project.open(Samples.SUM);
    askEverything(buffer, new Position(99, 99));
    assertThat(get(buffer.documents().hover(new HoverParams(buffer.id(), new Position(0, 999)))))
        .isNull();
  }

  private static void askEverything(Buffer buffer, Position at) {
    TextDocumentService server = buffer.documents();
    TextDocumentIdentifier id = buffer.id();
    Stream.of(
            server.completion(new CompletionParams(id, at)),
            server.signatureHelp(new SignatureHelpParams(id, at)),
            server.hover(new HoverParams(id, at)),
            server.definition(new DefinitionParams(id, at)),
            server.documentHighlight(new DocumentHighlightParams(id, at)),
            server.documentSymbol(new DocumentSymbolParams(id)),
            server.foldingRange(new FoldingRangeRequestParams(id)),
            server.semanticTokensFull(new SemanticTokensParams(id)),
            server.inlayHint(new InlayHintParams(id, buffer.whole())),
            server.codeAction(
                new CodeActionParams(id, buffer.whole(), new CodeActionContext(List.of()))))
        .forEach(Editor::get);
  }

  @Test
  void aNewerEditCancelsTheBackEnd(Project project) {
    Buffer buffer =
        project.open(
            "export fn f(reg u64 x) -> reg u64 { inline int i; for i = 0 to 1 { x += i; x <<r= 1; } return x; }");
    int bound = buffer.text().indexOf("to 1") + 3;
    buffer.type(bound, bound + 1, "50000");
    var stale = project.editor().server().assembly(buffer.id());
    // By this answer, the request above has left the queue and waits for the back end.
    get(buffer.documents().semanticTokensFull(new SemanticTokensParams(buffer.id())));
    buffer.replace("50000", "2");
    assertThat(
            assertThrows(ResponseErrorException.class, () -> get(stale))
                .getResponseError()
                .getCode())
        .isEqualTo(ResponseErrorCode.RequestCancelled.getValue());
    assertThat(get(project.editor().server().assembly(buffer.id())).text().lines().count())
        .isLessThan(30);
  }

  /** Reads the bytes themselves, since LSP4J would skip a stray line. */
  @Test
  void standardOutputHasOnlyProtocolAndTheServerEndsWithItsInput() throws Exception {
    Process server = Project.command(Tools.directory(), "-wea", "--stdio").start();
    String file = "untitled:Untitled-1";
    List<String> requests =
        List.of(
            "'id':1,'method':'initialize','params':{'capabilities':{}}",
            "'method':'textDocument/didOpen','params':{'textDocument':{'uri':'%s','version':1,'text':'%s'}}"
                .formatted(
                    file, "export fn f(reg u64 a b) -> reg u64 {a += b * 0x123456789; return a;}"),
            "'id':2,'method':'textDocument/formatting','params':{'textDocument':{'uri':'%s'},'options':{}}"
                .formatted(file));
    for (String request : requests) {
      String json = "{\"jsonrpc\":\"2.0\"," + request.replace('\'', '"') + "}";
      server
          .getOutputStream()
          .write(("Content-Length: " + json.length() + "\r\n\r\n" + json).getBytes(UTF_8));
    }
    server.getOutputStream().flush();
    CompletableFuture.delayedExecutor(2, TimeUnit.MINUTES).execute(server::destroy);
    String heard = "";
    while (!heard.contains("newText") || !heard.contains("W0103")) {
      heard += message(server.getInputStream());
    }
    server.getOutputStream().close();
    assertThat(server.getInputStream().readAllBytes()).isEmpty();
    assertThat(server.waitFor()).isEqualTo(1);
  }

  private static String message(InputStream in) throws IOException {
    StringBuilder header = new StringBuilder();
    while (!header.toString().endsWith("\r\n\r\n")) {
      int next = in.read();
      assertThat(next).isAtLeast(0);
      header.append((char) next);
    }
    assertThat(header.toString()).matches("Content-Length: \\d+\r\n\r\n");
    int length = Integer.parseInt(header.toString().replaceAll("\\D", ""));
    return JsonParser.parseString(new String(in.readNBytes(length), UTF_8)).toString();
  }
}
