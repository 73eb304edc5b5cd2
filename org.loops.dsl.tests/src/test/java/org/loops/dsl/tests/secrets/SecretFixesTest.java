package org.loops.dsl.tests.secrets;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.loops.dsl.checks.secrets.Policy;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.tests.harness.SecretsRun;

/** A fix must leave a program that passes, and is not offered where it could not be written. */
class SecretFixesTest {
  private static String function(String statement) {
    return """
    #[sct="{ptr: transient, val: secret} * transient * transient -> secret"]
    export fn f(reg ptr u8[4] key, reg u64 p n) -> reg u64 {
      reg u64 i; reg u8 x; reg u64 r = 0, ms = #init_msf();
      %s
      return r;
    }
    """
        .formatted(statement);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '»',
      textBlock =
          """
          r = for any x in key: (x == 0);                                      » false
          r = for 2 i in (0..<n): (for any x in key: (x == i));                » false
          for i = 0 to n { r += i; }                                           » true
          #[align] for x in reversed [p : n] { r += 1; }                       » true
          while (r < n) { r += 1; }                                            » true
          if (n < 4) { r = 1; } else if (n < 8) { r = 2; }                     » true
          r = for all i in (0..<n): (i < p);                                   » true
          if #bits_msb(x:8, ...) = [p : n] { r = 1; }                          » true
          """)
  void theFixedProgramPasses(String statement, boolean speculative) {
    Policy policy = speculative ? Policy.SPECULATIVE : Policy.DEFAULT;
    String source = function(statement + (speculative ? " r = #protect(r, ms);" : ""));
    List<Diagnostic> errors = SecretsRun.of(source, policy).errors();
    assertThat(errors).hasSize(1);
    Fix.Edit edit = errors.get(0).fixes().get(0).edits().get(0);

    String fixed =
        new StringBuilder(source)
            .replace(edit.span().start(), edit.span().end(), edit.replacement())
            .toString();

    assertWithMessage("%s", fixed).that(SecretsRun.of(fixed, policy).messages()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "if (n == 0) { r = 1; } else if for any x in key: (x == 0) { r = 2; }",
        "while { r += 1; } (for any x in key: (x == 0))"
      })
  void noAnnotationGoesIntoTheMiddleOfAStatement(String statement) {
    List<Diagnostic> errors = SecretsRun.of(function(statement), Policy.DEFAULT).errors();

    assertThat(errors).hasSize(1);
    assertThat(errors.get(0).fixes()).isEmpty();
  }
}
