package org.loops.dsl.tests.lsp;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.eclipse.lsp4j.CodeAction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.loops.dsl.tests.harness.Argument;
import org.loops.dsl.tests.harness.Compiled;

/** An edit is offered where it leaves a sound program, and nowhere else. */
@ExtendWith(Project.Provider.class)
class OfferedEditsTest {

  private static String plain(String body) {
    return """
    export fn f(reg u64 p n) -> reg u64 {
      reg u64 i, j, total; reg u8 b; stack u64 is; reg u64[2] r;
      total = 0; is = 9; b = n; r[0] = n; r[1] = 2;
      %s
      return total;
    }
    """
        .formatted(body);
  }

  private static String secret(String body) {
    return """
    #[sct="{ptr: transient, val: secret} * transient * transient -> secret"]
    export fn f(reg ptr u8[4] key, reg u64 p n) -> reg u64 {
      reg u64 i, t; reg u8 x; reg u64 r = 0, ms = #init_msf();
      %s
      r = #protect(r, ms);
      return r;
    }
    """
        .formatted(body);
  }

  /** Keeps that many words alive across the statement. */
  private static String crowded(int words, String statement) {
    return "export fn f(reg u64 p n) -> reg u64 {\n  reg u64 i, total;\n  total = 0;\n"
        + Samples.each(words, "  reg u64 v# = [p + 8 * #];\n")
        + statement
        + Samples.each(words, "\n  total += v#;")
        + "\n  total += p; total += n;\n  return total;\n}\n";
  }

  private static List<CodeAction> fixes(Buffer buffer) {
    return buffer.actions(buffer.whole()).stream()
        .filter(action -> action.getDiagnostics() != null)
        .toList();
  }

  private static List<String> titles(List<CodeAction> actions) {
    return actions.stream().map(CodeAction::getTitle).toList();
  }

  /** An {@code @} shows where the annotation belongs. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '»',
      textBlock =
          """
          @r = for any x in key: (x == 0); » constant_time
          @reg u64 same = for all x in key: (x == 0); r = same; » constant_time
          @reg u64 one = 1, /* é 😀 ( */ same = for all x in key: (x == one); r = same; » constant_time
          '#[nospill] @reg u64 same = for all x in key: (x == 0); r = same;' » constant_time
          /* else */ @r = for any x in key: { t = (64u)x; t += 1; } (t == 3); » constant_time
          @for i = 0 to n { r += i; } » update_msf=ms
          '#[align] @for x in reversed [p : n] { r += 1; }' » update_msf=ms
          @while (r < n) { r += 1; } » update_msf=ms
          @while { r += 1; } (r < n) » update_msf=ms
          @if (n < 4) { r = 1; } else if (n < 8) { r = 2; } » update_msf=ms
          @r = for all i in (0..<n): (i < p); » update_msf=ms
          @reg u64 same = for all i in (0..<n): (i < p); r = same; » update_msf=ms
          @if #bits_msb(x:8, ...) = [p : n] { r = 1; } » update_msf=ms
          @for i = 0 to n { r += i; } @while (r < p) { r += 1; } » update_msf=ms
          @for i = 0 to n { @if (r < p) { r += 1; } } » update_msf=ms
          """)
  void anAnnotationGoesBeforeItsStatement(String body, String annotation, Project project) {
    String source = secret(body).replace("\n", "\r\n");
    if (annotation.equals("constant_time")) {
      source = source.replace("r = #protect(r, ms);", "");
    }
    Buffer main = project.open(source.replace("@", ""));

    project.apply(getOnlyElement(fixes(main)).getEdit());
    assertThat(main.text()).isEqualTo(source.replace("@", "#[%s] ".formatted(annotation)));
    assertThat(main.diagnostics()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "if (n == 0) { r = 1; } else if for any x in key: (x == 0) { r = 2; }",
        "while { r += 1; } (for any x in key: (x == 0))",
        "if for any x in key: (x == 0) { r = 2; }",
        "t = for any x in key: { r += 1; } (x == 0); r += t;",
        "r = for any x in key: { [p] = 1; } (x == 0);"
      })
  void constantTimeIsNotOfferedWhereItLeaksStillOrChangesAResult(String body, Project project) {
    Buffer main = project.open(secret(body).replace("r = #protect(r, ms);", ""));

    assertThat(main.codes()).contains("E0801");
    assertThat(fixes(main)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '»',
      textBlock =
          """
          for j = 0 to 2 [spill=is] { total += r[j]; total += is; } » E0306
          for j = 0 to 2 [spill=is] { total += r[j]; } total += is; » E0306
          '#[inline] for j = 0 to 2 [spill=is] { total += is; }' » E0304
          for j = 0 to 3 { total += r[j]; } » E0306
          '#[align] for j = 0 to 2 { total += r[j]; }' » E0306
          for j = 0 to n { total += is; is = j; j = is; } » E0302
          for j = 0 to n { is = j; is += 1; j = is; } » E0302
          for j = 0 to n { #[keep] is = j; total += 1; j = is; } » E0302
          total = rr; » E0201
          """)
  void aFixThatWouldDoHarmIsWithheld(String body, String code, Project project) {
    Buffer main = project.open(plain(body));

    assertThat(main.codes()).contains(code);
    assertThat(titles(fixes(main))).isEmpty();
  }

  @Test
  void aSlotThatNothingReadsGoesWithItsClause(Project project) {
    Buffer main = project.open(plain("stack u64 js; for j = 0 to 2 [spill=js] { total += r[j]; }"));

    project.apply(getOnlyElement(fixes(main)).getEdit());
    assertThat(project.compile(main).link().call("f", Argument.of(0), Argument.of(5)).word())
        .isEqualTo(7);
  }

  @Test
  void errorsThatHideEachOtherAreFixedTogether(Project project) {
    Buffer main =
        project.open(plain("for j = 0 to 2 { total += r[j]; } total <<= b; total >>= b;"));

    CodeAction fix = getOnlyElement(fixes(main));
    assertThat(fix.getTitle())
        .isEqualTo("Unroll with `#[inline]`; Mask the shift count in 2 places");
    project.apply(fix.getEdit());
    project.compile(main);
  }

  @Test
  void anErrorThatASlipHasHiddenDoesNotKeepItFromBeingFixed(Project project) {
    Buffer main = project.open(crowded(20, "totl += 1;"));

    project.apply(getOnlyElement(fixes(main)).getEdit());
    assertThat(main.codes()).containsExactly("E0504");
  }

  /** However many registers the vector code takes, some of these leave it too few. */
  @Test
  void vectorIsOfferedExactlyWhereTheRegistersSuffice(Project project) {
    String loop = "total = [p]; for i = 0 to n { reg u64 t = [total + 8 * i]; [p + 8 * i] = t; }";
    Set<Boolean> verdicts = new HashSet<>();
    for (int words = 8; words < 12; words++) {
      Buffer main = project.open(words + ".jazz", crowded(words, loop));
      if (main.codes().isEmpty()) {
        boolean fits =
            !Compiled.source(main.text().replace("for i", "#[vector] for i")).result().isRefused();
        assertThat(main.actions("for i")).hasSize(fits ? 1 : 0);
        verdicts.add(fits);
      }
    }
    assertThat(verdicts).containsExactly(true, false);
  }

  @Test
  void vectorIsNotOfferedWhereAnErrorKeepsItFromBeingTried(Project project) {
    Buffer main =
        project.open(Samples.SUM + crowded(20, "for i = 1 to n { total += [p + 8 * i]; }"));

    assertThat(main.actions("for i = 0")).hasSize(1);
    assertThat(titles(main.actions("for i = 1"))).doesNotContain("Run as 4 × u64 with `#[vector]`");
  }

  @Test
  void anEditOfASharedFileMustSuitEveryProgram(Project project) {
    project.write("a.jazz", "param int N = 2; require \"shared.jinc\"\n");
    Buffer shared = project.open("shared.jinc", plain("for j = 0 to N { total += r[j]; }"));
    assertThat(fixes(shared)).hasSize(1);

    project.open("b.jazz", "param int N = 3; require \"shared.jinc\"\n");
    project.open("a.jazz", "param int N = 2; require \"shared.jinc\"\n");
    assertThat(fixes(shared)).isEmpty();
  }

  @Test
  void aNameThatAnotherProgramDeclaresIsNoSlip(Project project) {
    project.write("b.jazz", "param int SIZE = 2; param int SIZES = 3; require \"shared.jinc\"\n");
    project.write("a.jazz", "param int SIZE = 2; require \"shared.jinc\"\n");
    Buffer shared = project.open("shared.jinc", "u64 G = SIZES;\n");

    assertThat(shared.diagnostics().get(0).getMessage().getLeft()).contains("did you mean `SIZE`");
    assertThat(fixes(shared)).isEmpty();
  }
}
