package org.loops.dsl.tests.frontend;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Tools;

/** A file as people save it gives the same result as a clean one, or the reason why not. */
class SavedFilesTest {
  private static final String CLEAN =
      """
      u8[3] lines = "a
      b";
      export fn f() -> reg u8 { // déjà vu
        /* café */ reg u8 r = lines[1];
        return r;
      }
      """;

  private interface Editor {
    byte[] save(String text);
  }

  @TempDir Path directory;

  static Stream<Arguments> editors() {
    return Stream.of(
        editor("CRLF", text -> text.replace("\n", "\r\n").getBytes(UTF_8)),
        editor("byte-order mark", text -> ("\uFEFF" + text).getBytes(UTF_8)),
        editor("tabs", text -> text.replace(' ', '\t').getBytes(UTF_8)),
        editor("no final newline", text -> text.strip().getBytes(UTF_8)),
        editor("Latin-1", text -> text.getBytes(ISO_8859_1)),
        editor("other scripts", text -> text.replace("café", "咖ф😀ع").getBytes(UTF_8)));
  }

  private static Arguments editor(String name, Editor editor) {
    return Arguments.argumentSet(name, editor);
  }

  @ParameterizedTest
  @MethodSource("editors")
  void givesTheSameAssembly(Editor editor) throws IOException {
    assertThat(compile(editor.save(CLEAN)).assembly()).isEqualTo(Compiled.source(CLEAN).assembly());
  }

  @ParameterizedTest
  @MethodSource("editors")
  void givesTheSameColumns(Editor editor) throws IOException {
    String wrong = CLEAN.replace("u8[3]", "u8[N]").replace("lines[1]", "missing");
    assertThat(
            compile(editor.save(wrong)).diagnostics().stream()
                .map(each -> each.span().line() + ":" + each.span().column())
                .toList())
        .containsExactly("1:4", "4:25");
  }

  @Test
  void whatIsNotUtf8GetsOneErrorThatSaysSo() throws IOException {
    byte[] executable = {0x7f, 'E', 'L', 'F', 2, 1, 1, 0};
    byte[] latinString = "u8[1] g = \"é\";".getBytes(ISO_8859_1);
    for (byte[] saved :
        List.of(CLEAN.getBytes(UTF_16), CLEAN.getBytes(UTF_16LE), executable, latinString)) {
      Compiled compiled = compile(saved);
      assertThat(compiled.diagnostics().stream().map(Diagnostic::code).toList())
          .containsExactly(Code.NOT_TEXT);
      assertThat(compiled.messages()).contains("save the source as UTF-8");
    }
  }

  @Test
  void aCircleOfFilesNamesWhereItCloses() throws IOException {
    Tools.write(directory.resolve("a.jinc"), "require \"b.jinc\"");
    Tools.write(directory.resolve("b.jinc"), "namespace N { require \"a.jinc\" }");
    String messages = compile("require \"a.jinc\"".getBytes(UTF_8)).messages();
    assertThat(messages).contains("b.jinc:1:23: error[E0104]");
    assertThat(messages).contains("first required here");
  }

  private Compiled compile(byte[] saved) throws IOException {
    return Compiled.file(Files.write(directory.resolve("saved file.jazz"), saved));
  }
}
