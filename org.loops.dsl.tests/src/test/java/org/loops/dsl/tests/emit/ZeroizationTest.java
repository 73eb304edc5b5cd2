package org.loops.dsl.tests.emit;

import static com.google.common.truth.Truth.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Tools;

/** Looks at the stack after an export function has returned. */
class ZeroizationTest {
  private static final Path SOURCE = Tools.RESOURCES.resolve("emit/secrets.jazz");

  @Test
  void secretsStayBehindByDefault() {
    assertThat(bytesLeft(Compiled.file(SOURCE))).isAtLeast(2 * (96 + 8));
  }

  @ParameterizedTest
  @CsvSource({
    "loop, u8, -ATT",
    "loop, u64, -intel",
    "loopSCT, u16, -O0",
    "loopSCT, u256, -intel",
    "unrolled, u32, -g",
    "unrolled, u128, -ATT"
  })
  void theFlagClearsEveryFrame(String strategy, String size, String flag) {
    Compiled compiled =
        Compiled.file(SOURCE, "-stack-zero", strategy, "-stack-zero-size", size, flag);
    assertThat(bytesLeft(compiled)).isEqualTo(0);
    assertThat(compiled.mnemonics().contains("jne")).isEqualTo(strategy.startsWith("loop"));
    assertThat(compiled.mnemonics().contains("lfence")).isEqualTo(strategy.equals("loopSCT"));
  }

  @Test
  void theAnnotationClearsThemAndComesBeforeTheFlag() {
    Compiled compiled =
        Compiled.source(
            Tools.read(SOURCE).replace("export fn", "#[stackzero = unrolled] export fn"));
    assertThat(bytesLeft(compiled)).isEqualTo(0);
    assertThat(compiled.with("-stack-zero", "loop").assembly()).isEqualTo(compiled.assembly());
  }

  /** The stack of an export function that is called is its caller's. */
  @ParameterizedTest
  @CsvSource({"loop, '', -ATT", "loop, '', -slice work", "unrolled, #[stackzero = loop], -ATT"})
  void aCallerClearsForTheFunctionThatAsks(String asked, String own, String flags) {
    String text =
        Tools.read(SOURCE).replace("export fn work", "#[stackzero = " + asked + "] export fn core")
            + """
            fn between(reg u64 x) -> reg u64, reg u64 { reg u64 y; x, y = core(x); return x, y; }
            %s export fn work(reg u64 x) -> reg u64, reg u64 { reg u64 y; x, y = between(x); return x, y; }
            """
                .formatted(own);
    Compiled compiled = Compiled.source(text, flags.split(" ", -1));

    assertThat(bytesLeft(compiled)).isEqualTo(0);
    assertThat(compiled.mnemonics()).contains("lfence");
  }

  private static int bytesLeft(Compiled compiled) {
    return Integer.parseInt(Tools.succeed(compiled.linkWith(SOURCE.resolveSibling("secrets.c"))));
  }
}
