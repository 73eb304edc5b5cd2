package org.loops.dsl.tests.cli;

import static com.google.common.truth.Truth.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Invocation;
import org.loops.dsl.tests.harness.Library;
import org.loops.dsl.tests.harness.Tools;

/** jasminc's options that stop after a pass. */
class UntilTest {
  private static final Path SUM = Tools.ROOT.resolve("examples/sum.jazz");

  private final Path directory = Tools.directory();
  private final Path output = directory.resolve("out.s");

  @ParameterizedTest
  @CsvSource({
    "typing, frontend",
    "cstexp, frontend",
    "inline, lowering",
    "unroll, expansion",
    "stkalloc, memory",
    "ralloc, allocation",
    "tunnel, allocation"
  })
  void noLaterPassRunsAndNothingIsWritten(String theirs, String ours) {
    Invocation run =
        Invocation.of(
            "-until_" + theirs, "-timings", "-pasm", "-print-export-info-json", SUM, "-o", output);
    assertThat(run.status()).isEqualTo(0);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).containsMatch(ours + " +\\d+ ms\n$");
    assertThat(Files.exists(output)).isFalse();
  }

  @Test
  void theLastOneWinsAndUntilAsmIsTheWholeRun() {
    assertThat(Invocation.of("-until_typing", "-until_asm", "-pasm", SUM))
        .isEqualTo(Invocation.of("-pasm", SUM));
    assertThat(Invocation.of("-until_asm", "-until_typing", "-pasm", SUM).out()).isEmpty();
  }

  @Test
  void onlyTheErrorsOfThePassesThatRunAreReported() {
    Path file =
        Tools.write(
            directory.resolve("a.jazz"), "export fn f(reg u64 x) { #unspill(x); [x] = 0; }");
    assertThat(Invocation.of("-until_typing", file)).isEqualTo(new Invocation(0, "", ""));
    assertThat(Invocation.of("-until_unroll", file).err()).contains("E0411");
    Tools.write(file, "export fn f() { x = 1; }");
    assertThat(Invocation.of("-until_typing", file).status()).isEqualTo(1);
  }

  @Test
  void theTypedProgramIsPrintedAloneAndCompiles() {
    Path file =
        Tools.write(
            directory.resolve("a.jazz"),
            "fn seven() -> reg u64 { reg u64 r = 7; return r; } exec seven()\n"
                + "export fn f() -> reg u64 { reg u64 r; r = seven(); return r; }");
    Invocation run = Invocation.of("-arch=x86-64", "-ptyping", "-until_typing", file);
    assertThat(run.err()).isEmpty();
    try (Library library = Compiled.source(run.out(), "--strict").link()) {
      assertThat(library.call("f").word()).isEqualTo(7);
    }
  }
}
