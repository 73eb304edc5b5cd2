package org.loops.dsl.tests.lsp;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.loops.dsl.tests.lsp.Editor.get;

import java.util.List;
import org.eclipse.lsp4j.HoverParams;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.SemanticTokensParams;
import org.eclipse.lsp4j.jsonrpc.ResponseErrorException;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseErrorCode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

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
      buffer.askEverything(buffer.at(PROGRAM.substring(0, length) + "^"));
    }
    project.editor().settle(() -> buffer.type(0, buffer.text().length(), PROGRAM));
    assertThat(buffer.diagnostics()).isEmpty();
    assertThat(project.editor().messages()).isEqualTo(before);
  }

  @Test
  void aPositionPastTheEndIsTheEnd(Project project) {
    Buffer buffer = project.open(Samples.SUM);
    buffer.askEverything(new Position(99, 99));
    assertThat(get(buffer.documents().hover(new HoverParams(buffer.id(), new Position(0, 999)))))
        .isNull();
  }

  @Test
  void aNewerEditCancelsTheBackEnd(Project project) {
    Buffer buffer =
        project.open(
            "export fn f(reg u64 x) -> reg u64 { inline int i; for i = 0 to 1 { x += i; x <<r= 1; }"
                + " return x; }");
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
}
