package org.loops.dsl.tests.lsp;

import static com.google.common.truth.Truth.assertThat;
import static org.loops.dsl.tests.lsp.Editor.get;

import org.eclipse.lsp4j.CodeAction;
import org.eclipse.lsp4j.CodeActionKind;
import org.eclipse.lsp4j.DocumentFormattingParams;
import org.eclipse.lsp4j.FormattingOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.loops.dsl.tests.harness.Argument;
import org.loops.dsl.tests.harness.Compiled;

/** Each fix is applied, and its result compiled. */
@ExtendWith(Project.Provider.class)
class QuickFixTest {
  private static String function(String body) {
    return """
    param int STEP = 3;
    export fn f(reg u64 n) -> reg u64 {
      reg u64 i, j, x, total; reg u8 b; reg si64 s; stack u64 is; inline int k; reg u64[2] r;
      total = 0; x = 5; i = 1; r[0] = n; r[1] = 2;
      %s
      total += i;
      return total;
    }
    """
        .formatted(body);
  }

  private static long run(Compiled compiled, long n) {
    return compiled.link().call("f", Argument.of(n)).word();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "for j = 0 to 2 { total += r[j]; } | E0306 | #[inline] for j = 0 to 2 { | 7",
        "for x = 0 to 2 [spill] { for j = 0 to x { total += r[j]; } } | E0306 | { #[inline] for j |"
            + " 5",
        "for j = 0 to n { is = j; total += j; j = is; } | E0302 | to n [spill=is] { | 7",
        "b = n; total = x << b; | E0505 | & 63) | 81",
        "total = r[u64 0]; | W0101 | r[:u64 0] | 5",
        "for j in (0..n - 1) { total += j; } | W0113 | (0..<n) | 7",
        "totl = n; | E0201 | total = n; | 5"
      })
  void theFixOfADiagnostic(String body, String code, String fixed, long result, Project project) {
    Buffer main = project.open(function(body));
    assertThat(main.codes()).containsExactly(code);
    CodeAction fix = main.actions(main.diagnostics().get(0).getRange()).get(0);
    assertThat(fix.getKind()).isEqualTo(CodeActionKind.QuickFix);
    assertThat(fix.getDiagnostics()).isEqualTo(main.diagnostics());
    project.apply(fix.getEdit());
    assertThat(main.text()).contains(fixed);
    assertThat(main.diagnostics()).isEmpty();
    assertThat(run(project.compile(main), 4)).isEqualTo(result);
  }

  @Test
  void aLoopWithARunTimeBoundIsNotOfferedUnrolling(Project project) {
    Buffer main = project.open(function("for j = 0 to n { total += r[j]; }"));
    assertThat(main.codes()).containsExactly("E0306");
    assertThat(main.actions("r[^j]")).isEmpty();
  }

  @Test
  void aWarningThatIsOffStillOffersItsFix(Project project) {
    Buffer main = project.open(function("for k = 0 to 2 { total += r[k]; }"));
    assertThat(main.diagnostics()).isEmpty();
    project.apply(main.actions("for k").get(0).getEdit());
    assertThat(main.text()).contains("#[inline] for k");
    project.compile(main);
  }

  @Test
  void theSpillClauseRelievesPressure(Project project) {
    Buffer main = project.open(Samples.crowded(13));
    project.apply(main.actions(main.diagnostics().get(0).getRange()).get(0).getEdit());
    assertThat(main.text()).contains("for i = 0 to 8 [spill] {");
    project.compile(main);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "i = 0; while (i < n) { total += i; i += 1; } | for i = 0 to n { total += i; }",
        "i = n; while (i > 2) { total += i; i -= 1; } | for i = n downto 2 { total += i; }",
        "while (n + 1 > i) { total += i; i = i + 1; } | for i = i to n + 1 { total += i; }",
        "i = n; while (i < 20) { total += i; i += STEP; } | for i = n to 20, STEP { total += i; }",
        "b = 0; while (b < 254) { total += 1; b += 2; } | for b = 0 to 254, 2 { total += 1; }",
        "s = -3; while (s < 2) { total += n; s += 1; } | for s = -3 to 2 { total += n; }",
        "i = 0; while (i < n) { if i == 3 { break; } i += 1; } | for i = 0 to n { if i == 3 { break; } }",
        "x = #init_msf(); i = 0; #[update_msf=x] while (i < n) { i += 1; } | x = #init_msf(); #[update_msf=x] for i = 0 to n { }",
        "x = #init_msf(); i = 0; while (i < n) { x = #update_msf(i < n, x); i += 1; } x = #update_msf(!(i < n), x); i = #protect(i, x); | x = #init_msf(); #[update_msf=x] for i = 0 to n { } i = #protect(i, x);",
        "reg bool c; x = #init_msf(); i = 0; while { c = (i < n); } (c) { x = #update_msf(c, x); total += i; i += 1; } x = #update_msf(!c, x); i = #protect(i, x); | reg bool c; x = #init_msf(); #[update_msf=x] for i = 0 to n { total += i; } i = #protect(i, x);",
        "i += 1; while (i < n) { total += i; i += 1; } | i += 1; for i = i to n { total += i; }",
        "i = 0; /* why */ while (i < n) { total += i; i += 1; } | i = 0; /* why */ for i = i to n {"
            + " total += i; }",
        "i = 0; while (i < n) { is = i; total += i; i = is; i += 1; } | for i = 0 to n [spill=is] {"
            + " total += i; }"
      })
  void aCountedWhileBecomesAFor(String before, String after, Project project) {
    Buffer main = project.open(function(before));
    Compiled old = project.compile(main);
    project.apply(main.actions("while").get(0).getEdit());
    assertThat(main.text()).isEqualTo(function(after));
    Compiled converted = project.compile(main);
    for (long n : new long[] {0, 7}) {
      assertThat(run(converted, n)).isEqualTo(run(old, n));
    }
  }

  @Test
  void theConvertedLoopKeepsItsLayout(Project project) {
    Buffer main =
        project.open(
            Samples.SUM
                .replace("for i = 0 to n", "i = 0;\n  while (i < n)")
                .replace("i];\n", "i];\n    i += 1;\n"));
    project.apply(main.actions("(i ^< n)").get(0).getEdit());
    assertThat(main.text()).isEqualTo(Samples.SUM);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "while (i < n) { i += 2; }",
        "b = 0; while (b < 255) { b += 2; }",
        "while (i > 0) { i -= 2; }",
        "while (i <s n) { i += 1; }",
        "while (i <32u n) { i += 1; }",
        "while (i <= n) { i += 1; }",
        "while (i != n) { i += 1; }",
        "while (i < n) { i -= 1; }",
        "while (i < n) { i += x; }",
        "while (i < n) { i += 1; total += i; }",
        "while (i < n) { n -= 1; i += 1; }",
        "while (i < n) { if x == 0 { i = n; } i += 1; }",
        "while (i < n) { if x == 0 { continue; } i += 1; }",
        "reg bool c; while { c = i < n; } (c) { i += 1; } total = n if c;",
        "while (i < [n]) { i += 1; }",
        "while (i < n - i) { i += 1; }",
        "while (i < n && x == 5) { i += 1; }",
        "while { total += 1; } (i < n) { i += 1; }",
        "while (i < n) { reg u64 i = 0; i += 1; }",
        "#[msf] reg u64 m = #init_msf(); while (i < n) { m = #update_msf(i < n, m); i += 1; }",
        "#[msf] reg u64 m = #init_msf(); while (i < n) { i += 1; } m = #init_msf(); x = for any j"
            + " in (0..3): { m = #update_msf(j < n, m); } (j == n);"
      })
  void aWhileThatMeansSomethingElseStays(String loop, Project project) {
    Buffer main = project.open(function(loop));
    assertThat(main.codes().stream().filter(code -> code.matches("E0[123]..")).toList()).isEmpty();
    assertThat(main.actions("while")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "for i = 0 to n { total += [x + 8 * i]; }",
        "if for any i in (0..<n): ([x + 8 * i] == 0) { total = i; }"
      })
  void aLoopThatWouldTakeVectorIsOfferedIt(String loop, Project project) {
    Buffer main = project.open(function(loop));
    var offers = main.actions("^for ");

    assertThat(offers.stream().map(CodeAction::getTitle).toList())
        .containsExactly("Run as 4 × u64 with `#[vector]`");
    project.apply(offers.get(0).getEdit());
    assertThat(main.text()).isEqualTo(function("#[vector] " + loop));
    assertThat(project.compile(main).assembly()).contains("ymm");
    assertThat(main.actions("^for ")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "for i = 0 to n { total *= [x + 8 * i]; }",
        "#[inline] for i = 0 to 8 { total += [x + 8 * i]; }",
        "if n == 0 { total = 1; } else if for any i in (0..<n): ([x + 8 * i] == 0) { total = i; }"
      })
  void noOtherLoopIsOfferedVector(String loop, Project project) {
    assertThat(project.open(function(loop)).actions("^for ")).isEmpty();
  }

  @Test
  void formatting(Project project) {
    Buffer main =
        project.open(
            Samples.SUM.replace("  ", "").replace(" = ", "=").replace("0;", "0; // start"));
    var params = new DocumentFormattingParams(main.id(), new FormattingOptions(2, true));
    main.apply(get(main.documents().formatting(params)));
    assertThat(main.text()).isEqualTo(Samples.SUM.replace("0;", "0; // start"));
    assertThat(get(main.documents().formatting(params))).isEmpty();
    main.replace("return total;", "   return (;");
    assertThat(get(main.documents().formatting(params))).isEmpty();
  }
}
