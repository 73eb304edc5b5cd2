package org.loops.dsl.tests.cli;

import static com.google.common.truth.Truth.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.loops.dsl.ide.terminal.ProgressLine;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Invocation;
import org.loops.dsl.tests.harness.Tools;

/** {@code loopc validate} and {@code --validate}. */
class ValidateTest {
  private static final String PROGRAM =
      """
      export fn next(reg u64 x) -> reg u64 { reg u64 r = x + 1; return r; }
      export fn same(reg u64 x) -> reg u64 { return x; }
      """;
  private static final String BOTH = "next: validated\nsame: validated\n";

  private final Path source = Compiled.saved(PROGRAM);
  private final Path assembly = source.resolveSibling("test.s");

  @Test
  void theVerdictsAreTheCommandsOutput() {
    assertThat(Invocation.of("validate", source)).isEqualTo(new Invocation(0, BOTH, ""));
  }

  @Test
  void theOptionWritesWhatACompilationWrites() {
    assertThat(Invocation.of("--validate", source, "-o", assembly))
        .isEqualTo(new Invocation(0, "", BOTH));
    assertThat(Tools.read(assembly)).isEqualTo(Invocation.of("-pasm", source).out());
  }

  @Test
  void nothingIsWrittenOrPrintedWithoutAProof() {
    Invocation run = Invocation.of("--validate", "--budget=1", "-pasm", source, "-o", assembly);
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).contains("next: ran out of its budget");
    assertThat(run.out()).isEmpty();
    assertThat(Files.exists(assembly)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"-intel", "-g", "-system macosx", "-call-conv windows", "-stack-zero loop"})
  void aFileIsProvedUnderItsOptions(String options) {
    String files = " " + source + " ";
    assertThat(run(options + files + "-o " + assembly).status()).isEqualTo(0);
    assertThat(run("validate " + options + files + assembly))
        .isEqualTo(new Invocation(0, BOTH, ""));
  }

  @Test
  void aGivenFileThatDiffersIsNoBugOfLoopcs() {
    Tools.write(assembly, Invocation.of("-pasm", source).out().replace("1(%rdi)", "2(%rdi)"));
    Invocation run = Invocation.of("validate", source, assembly);
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out()).isEqualTo("next: differs from its source\nsame: validated\n");
    assertThat(run.err()).containsMatch("test.s:\\d+:2: error\\[E1101\\]");
  }

  @ParameterizedTest
  @CsvSource({"'', E1102", "'.text\n\tfrob %rax', test.s:2:2: error[E1104]"})
  void noFunctionOfAnEmptyOrUnreadableFileIsValidated(String text, String message) {
    Invocation run = Invocation.of("validate", source, Tools.write(assembly, text));
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).contains(message);
    assertThat(run.out() + run.err()).doesNotContain("validated");
  }

  @Test
  void aFileWithoutExportsDoesNotPass() {
    Invocation run = Invocation.of("validate", Compiled.saved("fn local() {}"));
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).contains("has no export function to validate");
  }

  @Test
  void aLongRunShowsItsProgressAndClearsIt() {
    StringWriter screen = new StringWriter();
    ProgressLine line = new ProgressLine(new PrintWriter(screen));
    IntStream.range(0, 10).forEach(tick -> line.show(0, 8));
    assertThat(screen.toString()).isEmpty();
    line.show(3, 8);
    line.show(8, 8);
    assertThat(screen.toString()).matches("\r+validating: 3 of 8 proofs, 1 s\r {30}\r");
  }

  private static Invocation run(String command) {
    return Invocation.of((Object[]) command.split(" ", -1));
  }
}
