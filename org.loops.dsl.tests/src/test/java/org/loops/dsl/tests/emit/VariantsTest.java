package org.loops.dsl.tests.emit;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonParser;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.loops.dsl.Product;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Invocation;
import org.loops.dsl.tests.harness.Tools;

/** One source gives several builds, for different processors and under different names. */
class VariantsTest {
  private static final String SOURCE =
      """
      param int STEP = 1;
      fn masked(reg u64 a b) -> reg u64 { a = !a & b; return a; }
      export fn step(reg u64 a b) -> reg u64 { a = masked(a, b); a += STEP; return a; }
      export fn fill(reg ptr u8[64] a) -> reg ptr u8[64] {
        reg u64 i;
        #[vector] for i = 0 to 64 { a[i] = STEP; }
        return a;
      }
      """;

  private final Path directory = Tools.directory();

  @Test
  void twoBuildsLinkIntoOneLibraryThatShowsNeither() {
    Path driver =
        Tools.write(
            directory.resolve("both.c"),
            """
            #include "old_.h"
            #include "new_.h"
            int main(void) { return old_step(1, 3) * 10 + new_step(1, 3); }
            """);
    Path old = build("old_", "-march=x86-64", "-DSTEP=2");
    Path recent = build("new_", "-march=x86-64-v3", "-intel");
    Path program = directory.resolve("both");
    Tools.succeed("gcc", "-rdynamic", "-o", program, driver, old, recent);
    assertThat(Tools.run(program).status()).isEqualTo(43);
    assertThat(Tools.succeed("nm", "--dynamic", program)).containsMatch("\\bmain\\b");
    assertThat(Tools.succeed("nm", "--dynamic", program)).doesNotContain("step");
  }

  private Path build(String prefix, String level, String other) {
    Compiled compiled =
        Compiled.source(
            SOURCE, level, other, "--symbol-prefix", prefix, "-fvisibility=hidden", "--validate");
    Tools.write(
        directory.resolve(prefix + ".h"), compiled.with("--emit=header").product(Product.HEADER));
    return Tools.write(directory.resolve(prefix + ".s"), compiled.assembly());
  }

  @Test
  void machOHidesThemToo() {
    assumeTrue(Tools.isInstalled("llvm-mc"), "llvm-mc is not installed");
    Path assembly = build("p_", "-march=x86-64", "-system=macosx");
    assertThat(Tools.succeed("llvm-mc", "-triple=x86_64-apple-macos", assembly))
        .contains(".private_extern\t_p_step");
  }

  @ParameterizedTest
  @CsvSource({
    "-O0, bmi, 'avx,avx2'",
    "-march=x86-64-v3, bmi, 'avx,avx2'",
    "-march=x86-64-v2+bmi, bmi, ''",
    "-march=x86-64, '', ''"
  })
  void callersLearnWhatEachFunctionNeeds(String level, String ofStep, String ofFill) {
    Compiled compiled = Compiled.source(SOURCE, level, "--emit=header", "-print-export-info-json");
    assertThat(
            JsonParser.parseString(compiled.product(Product.EXPORT_INFO))
                .getAsJsonObject()
                .getAsJsonArray("functions")
                .asList()
                .stream()
                .map(
                    each ->
                        each.getAsJsonObject()
                            .get("features")
                            .toString()
                            .replaceAll("[\\[\"\\]]", ""))
                .toList())
        .containsExactly(ofStep, ofFill)
        .inOrder();
    assertThat(compiled.product(Product.HEADER).contains("must have bmi. */\nuint64_t step("))
        .isEqualTo(!ofStep.isEmpty());
  }

  @Test
  void theValidatorHoldsTheTextToTheLevelAndThePrefix() {
    String plain = Compiled.source(SOURCE, "-slice", "step").assembly();
    assertThat(Compiled.source(SOURCE, "-slice", "step").validating(plain).codes()).isEmpty();
    assertThat(
            Compiled.source(SOURCE, "-slice", "step", "-march=x86-64").validating(plain).messages())
        .contains("`-march=x86-64` lacks");
    assertThat(
            Compiled.source(SOURCE, "-slice", "step", "--symbol-prefix=p_")
                .validating(plain)
                .result()
                .isRefused())
        .isTrue();
  }

  @Test
  void everyCommandTakesParams() {
    Path file = Compiled.saved(SOURCE);
    assertThat(Invocation.of("run", "-DSTEP=5", file, "step", 0, 1).out()).isEqualTo("6\n");
    assertThat(Invocation.of("validate", "-D", "STEP=5", file).status()).isEqualTo(0);
    assertThat(Invocation.of("ct", "--infer", "-DSTEP=5", file).status()).isEqualTo(0);
    Invocation unknown = Invocation.of("ct", "-DSTEPS=5", file);
    assertThat(unknown.status()).isEqualTo(1);
    assertThat(unknown.err()).contains("STEPS");
  }
}
