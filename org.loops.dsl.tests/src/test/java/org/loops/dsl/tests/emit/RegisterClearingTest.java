package org.loops.dsl.tests.emit;

import static com.google.common.truth.Truth.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Invocation;
import org.loops.dsl.tests.harness.Tools;

/** Looks at the registers after an export function has returned. */
class RegisterClearingTest {
  private static final Path DRIVER = Tools.RESOURCES.resolve("emit/registers.c");
  private static final String WORK =
      """
      #[sct = "secret -> secret"]
      export fn work(reg u64 secret) -> reg u64 {
        #[mmx] reg u64 held = secret;
        stack u64 slot = secret;
        reg u128 wide = (128u) secret;
        wide = wide +2u64 wide;
        secret = (64u) wide;
        secret += slot;
        reg u64 again = held;
        secret -= again;
        return secret;
      }
      """;

  @Test
  void secretsStayBehindByDefault() {
    assertThat(left(Compiled.source(WORK))).contains(" general low high mmx");
  }

  /** Code for a processor without AVX neither writes the high halves nor can clear them. */
  @ParameterizedTest
  @CsvSource({
    "-ATT, 6 0",
    "-intel -O0, 6 0",
    "-stack-zero loopSCT -stack-zero-size u256, 6 0",
    "-march=x86-64 -stack-zero loop -stack-zero-size u256, 6 0 high"
  })
  void theFlagLeavesOnlyTheResult(String flags, String expected) {
    Compiled compiled =
        Compiled.source(WORK, (flags + " -zero-registers --validate").split(" ", -1));
    assertThat(left(compiled)).isEqualTo(expected);
  }

  @Test
  void theAnnotationAlsoBindsTheFunctionsThatCallIt() {
    String text =
        "#[zero_registers]"
            + WORK.replace("work", "core")
            + "export fn work(reg u64 x) -> reg u64, reg u64 { reg u64 y = core(x); return x, y; }";
    assertThat(left(Compiled.source(text, "--validate"))).isEqualTo("3 6");
    assertThat(left(Compiled.source(text, "-slice", "work"))).isEqualTo("3 6");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "xorl\t%r10d, %r10d",
        "vpxor\t%xmm9, %xmm9, %xmm9",
        "addl\t$1, %ecx",
        "pxor\t%mm0, %mm0"
      })
  void theValidatorMissesEachPart(String instruction) {
    Compiled compiled = Compiled.source(WORK, "-zero-registers");
    Compiled edited = compiled.validating(compiled.assembly().replace("\t" + instruction, ""));
    assertThat(edited.messages()).contains("may not clear");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--sct", "--doit", "-march=x86-64", "-call-conv=windows"})
  void theCodeIsConstantTime(String mode) {
    Invocation run = Invocation.of("ct", mode, "--infer", "-zero-registers", Compiled.saved(WORK));
    assertThat(run.err()).isEmpty();
    assertThat(run.status()).isEqualTo(0);
  }

  @Test
  void windowsKeepsItsOwnRegisters() {
    Compiled compiled =
        Compiled.source(WORK, "-zero-registers", "-call-conv", "windows", "--validate");
    assertThat(compiled.assembly()).contains("%xmm5");
    assertThat(compiled.assembly()).doesNotContainMatch("%xmm6|%esi");
  }

  private static String left(Compiled compiled) {
    return Tools.succeed(compiled.linkWith(DRIVER));
  }
}
