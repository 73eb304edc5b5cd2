package org.loops.dsl.tests;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Invocation;
import org.loops.dsl.tests.harness.JasminTools;
import org.loops.dsl.tests.harness.Tools;

/** Each example's C driver checks its results, and fails if one is wrong. */
@Tag("slow")
class ExamplesTest {
  private static final Path EXAMPLES = Tools.ROOT.resolve("examples");

  /** The library has a page of its own, which builds it. */
  static List<Path> examples() {
    return Tools.filesUnder(EXAMPLES, ".jazz").stream()
        .filter(each -> !each.startsWith(EXAMPLES.resolve("library")))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("examples")
  void compilesWithoutWarningsAndPassesItsDriver(Path example) {
    Compiled compiled = Compiled.file(example);
    Compiled plain = compiled.roundTrip("--strict");
    assertThat(compiled.messages()).isEmpty();
    assertThat(plain.messages()).isEmpty();
    for (Compiled variant : List.of(compiled, compiled.with("-O0", "-intel"), plain)) {
      assertThat(Tools.succeed(variant.linkWith(driverOf(example)))).isNotEmpty();
    }
  }

  /** The larger examples have folders of their own, and calls whose arguments loopc moves. */
  static List<Path> smallExamples() {
    return examples().stream().filter(each -> each.getParent().equals(EXAMPLES)).toList();
  }

  @ParameterizedTest
  @MethodSource("smallExamples")
  void plainJasminNeedsNoAddedInstruction(Path example) {
    assertThat(Compiled.file(example).roundTrip("--strict", "-wea").messages()).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("examples")
  void passesItsDriverThroughJasminc(Path example) {
    JasminTools.assumePresent();
    String assembly = JasminTools.assembly(Compiled.file(example).plainJasmin());
    assertThat(Tools.succeed(Tools.link(assembly, driverOf(example)))).isNotEmpty();
  }

  private static Path driverOf(Path example) {
    return example.resolveSibling(example.getFileName().toString().replace(".jazz", ".c"));
  }

  @ParameterizedTest
  @MethodSource("examples")
  void isConstantTimeOrSaysThatItIsNot(Path example) {
    if (Tools.read(example).contains("for secrets")) {
      assertThat(Invocation.of("ct", "--infer", example).err()).contains("which is secret");
    } else {
      assertThat(Invocation.of("ct", example)).isEqualTo(new Invocation(0, "", ""));
      assertThat(Invocation.of("ct", "--doit", example)).isEqualTo(new Invocation(0, "", ""));
    }
  }

  @ParameterizedTest
  @MethodSource("examples")
  void isProvedSafe(Path example) {
    Invocation run = Invocation.of("-checksafety", example);
    assertWithMessage("%s", run.err()).that(run.status()).isEqualTo(0);
    assertThat(run.err()).contains(": safe");
    assertThat(run.err()).doesNotContainMatch("any address|infinity|[0-9]{10}");
  }

  @Test
  void theirTestsPass() {
    Invocation run = Invocation.of(Stream.concat(Stream.of("test"), examples().stream()).toArray());
    assertWithMessage("%s", run.err()).that(run.status()).isEqualTo(0);
  }

  @Test
  void columnSumsNeedsItsSpillClause() {
    String source = Tools.read(EXAMPLES.resolve("column_sums.jazz")).replace(" [spill=is] {", " {");
    Compiled compiled = Compiled.source(source);
    assertThat(compiled.diagnostics().stream().map(Diagnostic::code).toList())
        .containsExactly(Code.TOO_MANY_LIVE_VALUES);
    assertThat(compiled.messages()).contains("[spill");
  }

  @Test
  void forCostsNoInstructionMoreThanWhile() {
    String source = Tools.read(EXAMPLES.resolve("sum.jazz"));
    String byHand =
        source
            .replace("for i = 0 to count {", "i = 0; while (i < count) {")
            .replace("i];", "i]; i += 1;");
    assertThat(byHand).contains("while");
    assertThat(Compiled.source(source).mnemonics()).isEqualTo(Compiled.source(byHand).mnemonics());
  }
}
