package org.loops.dsl.tests.emit;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.loops.dsl.Product;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Invocation;
import org.loops.dsl.tests.harness.Tools;

/** The declarations for Rust, and the words that are declared as pointers. */
class DeclarationsTest {
  private static final Path SOURCE = Tools.RESOURCES.resolve("emit/declared.jazz");

  private final Path directory = Tools.directory();

  @ParameterizedTest
  @CsvSource({"2021, 0", "2024, 2"})
  void rustCallsEachFunction(String edition, int level) {
    assumeTrue(Tools.isInstalled("rustc"), "rustc is not installed");
    Compiled compiled = Compiled.file(SOURCE, "--emit=rust", "--pointers");
    Tools.write(directory.resolve("generated.rs"), compiled.product(Product.RUST));
    Path assembly = Tools.write(directory.resolve("code.s"), compiled.assembly());
    Path main =
        Tools.write(directory.resolve("main.rs"), Tools.read(SOURCE.resolveSibling("declared.rs")));
    Path program = directory.resolve("main");
    Tools.succeed(
        "rustc",
        "--edition=" + edition,
        "-Dwarnings",
        "-Copt-level=" + level,
        "-Clink-arg=" + assembly,
        "-o",
        program,
        main);
    assertThat(Tools.succeed(program)).isEqualTo("[0, 15, 0, 0] [97, 98, 99] 1 2 -3");
    assertThat(compiled.product(Product.RUST)).contains("by_value is not declared");
  }

  @Test
  void aWordIsAPointerOnlyOnRequestAndConstantUnlessItIsWritten() {
    assertThat(Invocation.of("--emit=header", SOURCE).out())
        .contains("copy(uint64_t to_, uint64_t from_, uint64_t count)");
    String header = Invocation.of("--emit=header", "--pointers", SOURCE).out();
    assertThat(header)
        .contains(
            """
            /* to_ must cover the bytes [0, count). */
            /* from_ must cover the bytes [0, count). */
            void copy(void *to_, const void *from_, uint64_t count);
            """);
    Tools.succeed(
        "gcc",
        "-Wall",
        "-Werror",
        "-fsyntax-only",
        "-xc",
        "/dev/null",
        "-include",
        Tools.write(directory.resolve("declared.h"), header));
  }

  /** ARM's convention returns a structure of two words through a hidden pointer. */
  @ParameterizedTest
  @CsvSource({
    "header, arm-m4, false",
    "rust, arm-m4, false",
    "header, riscv, true",
    "rust, riscv, true"
  })
  void twoResultsAreDeclaredOnlyWhereTheyComeInRegisters(
      String kind, String arch, boolean isDeclared) {
    Path file = Compiled.saved("export fn two(reg u32 x y) -> reg u32, reg u32 { return x, y; }");
    String text = Invocation.of("--emit=" + kind, "-arch", arch, file).out();
    assertThat(text.contains("two(")).isEqualTo(isDeclared);
    assertThat(text.contains("cannot receive two results")).isEqualTo(!isDeclared);
  }

  @Test
  void anUnsafeProgramGetsNoPointers() {
    Path file =
        Compiled.saved(
            "export fn f(reg ptr u8[2] a, reg u64 i) -> reg u8 { reg u8 r = a[i]; return r; }");
    Invocation run = Invocation.of("--emit=header", "--pointers", file);
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out()).isEmpty();
  }
}
