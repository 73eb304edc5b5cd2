package org.loops.dsl.tests.lsp;

import static com.google.common.truth.Truth.assertThat;
import static org.loops.dsl.tests.lsp.Editor.get;

import java.util.List;
import java.util.stream.Stream;
import org.eclipse.lsp4j.CodeAction;
import org.eclipse.lsp4j.CodeActionContext;
import org.eclipse.lsp4j.CodeActionParams;
import org.eclipse.lsp4j.Diagnostic;
import org.eclipse.lsp4j.HoverParams;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.loops.dsl.tests.harness.Invocation;

/** Constant time, as the editor shows it. */
@ExtendWith(Project.Provider.class)
class SecretsTest {
  private static final String TAGS =
      """
      #[ct="secret * public -> secret"]
      export fn same(reg ptr u8[4] tag guess) -> reg u64 {
        reg u64 i equal;
        equal = for all i in (0..3): (tag[i] == guess[i]);
        return equal;
      }
      """;
  private static final String UNANNOTATED = "export fn chase(reg u64 p) { p = [p]; [p] = 0; }\n";

  @AfterEach
  void reset(Project project) {
    project.configure("{}");
  }

  @Test
  void aLeakComesWithItsTrailAndGoesWithItsFix(Project project) {
    Buffer main = project.open(TAGS);
    assertThat(main.codes()).containsExactly("E0801");
    Diagnostic leak = main.diagnostics().get(0);
    assertThat(Buffer.slice(main.text(), leak.getRange())).isEqualTo("tag[i]");
    assertThat(leak.getRelatedInformation().get(0).getMessage())
        .isEqualTo("(1) `tag` is declared secret");

    var request =
        new CodeActionParams(main.id(), leak.getRange(), new CodeActionContext(List.of()));
    CodeAction fix = get(main.documents().codeAction(request)).get(0).getRight();
    project.apply(fix.getEdit());
    assertThat(main.codes()).isEmpty();

    main.replace("-> secret", "-> public");
    assertThat(main.codes()).containsExactly("E0804");
  }

  @Test
  void aMistakeElsewhereHidesNoLeak(Project project) {
    assertThat(project.open(TAGS + "fn broken() { x = ; }\n").codes())
        .containsExactly("E0101", "E0801");
  }

  @Test
  void aSettingChoosesTheFunctions(Project project) {
    Buffer main = project.open(TAGS + UNANNOTATED);
    assertThat(main.codes()).containsExactly("E0801");

    project.configure("{\"checkSecrets\": \"all\"}");
    assertThat(main.codes()).containsExactly("E0801", "E0802");

    project.configure("{\"checkSecrets\": \"off\"}");
    assertThat(main.codes()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '»',
      textBlock =
          """
          export fn f(#[secret] reg u64 p) { [p] = 0; } » ct » E0802
          fn f(#[secret] reg u64 p) { [p] = 0; } » ct » E0802
          export fn f(#[poly=a] reg u64 p) { [p] = 0; } » ct » E0802
          export fn f(#[secret] reg u64 x, reg u64 p) { [p] = x; } » ct » E0807
          fn f(reg u64 p) -> #[public] reg u64 { p = [p]; return p; } » ct » E0804
          '#[ct="_ -> secret"] export fn f(reg u64 p) -> reg u64 { p = [p]; return p; }' » ct » E0807
          export fn f(#[transient] reg u64 p) { [p] = 0; } » ct --sct » E0805
          """)
  void whatTheCommandRefusesIsMarked(String source, String command, String code, Project project) {
    Buffer main = project.open(source);

    assertThat(
            Invocation.of(
                    Stream.concat(Stream.of(command.split(" ")), Stream.of(main.path())).toArray())
                .err())
        .contains(code);
    assertThat(main.codes()).containsExactly(code);
    project.configure("{\"checkSecrets\": \"all\"}");
    assertThat(main.codes()).containsExactly(code);
  }

  @Test
  void aVariableIsColouredWhereItHoldsASecret(Project project) {
    Buffer main =
        project.open(
            """
            #[sct="secret * transient -> secret"]
            export fn f(reg u64 key p) -> reg u64 {
              reg u64 x;
              _ = #init_msf();
              x = p;
              x = key;
              return x;
            }
            """);

    assertThat(main.tokens())
        .containsExactly(
            "f function [declaration]",
            "key parameter [declaration, register, secret]",
            "p parameter [declaration, register, transient]",
            "x variable [declaration, register, secret]",
            "x variable [register]",
            "p parameter [register]",
            "x variable [register, secret]",
            "key parameter [register, secret]",
            "x variable [register, secret]")
        .inOrder();
  }

  @Test
  void aHoverGivesTheLevel(Project project) {
    Buffer main =
        project.open(
            """
            fn twice(reg u64 word) -> reg u64 { reg u64 sum = word + word; return sum; }
            #[ct="secret * public -> secret"]
            export fn f(reg u64 key n) -> reg u64 { key = twice(key); key += n; return key; }
            """);

    assertThat(hover(main, "n; return")).contains("Public here.");
    assertThat(hover(main, "key; }")).contains("Secret here.");
    assertThat(hover(main, "sum; }"))
        .contains("Secret here. It depends on what callers pass for `word`.");
  }

  @Test
  void theCompilersOwnErrorOnAFlagIsNotRepeated(Project project) {
    Buffer main =
        project.open(
            """
            #[sct="transient -> public"]
            export fn clamp(reg u64 x) -> reg u64 {
              reg u64 ms = #init_msf();
              if (x > 3) { x = 3; }
              x = #protect(x, ms);
              return x;
            }
            """);

    assertThat(main.codes()).containsExactly("E0806");
  }

  private static String hover(Buffer buffer, String place) {
    return get(buffer.documents().hover(new HoverParams(buffer.id(), buffer.at(place))))
        .getContents()
        .getRight()
        .getValue();
  }
}
