package org.loops.dsl.tests.secrets;

import static com.google.common.truth.Truth.assertThat;
import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.loops.dsl.tests.harness.Invocation;
import org.loops.dsl.tests.harness.Tools;

/**
 * The options of {@code loopc ct}. Its verdicts are tested by the programs under {@code secrets}.
 */
class SecretsCommandTest {
  private static final String PROGRAM =
      """
      fn add(reg u64 x y) -> reg u64 { x += y; return x; }
      export fn store(reg u64 p x y) -> reg u64 { x = add(x, y); [p] = x; return x; }
      #[ct="secret -> secret"]
      export fn load(reg u64 p) -> reg u64 { p = [p]; return p; }
      #[ct="secret -> secret"]
      export fn count(reg u64 x) -> reg u64 { ?{}, x = #LZCNT(x); return x; }
      """;
  private static final Invocation PASSED = new Invocation(0, "", "");

  private static Invocation ct(String program, String options) {
    Path file = Tools.write(Tools.directory().resolve("test.jazz"), program);
    return Invocation.of(
        Stream.concat(Pattern.compile(" ").splitAsStream("ct " + options), Stream.of(file))
            .toArray());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--slice count",
        "--only=count",
        "--on count --slice add --on add",
        "--slice store --infer",
        "--slice count --arch x86-64 --cc windows --warn --after unroll",
        "--slice count -O0 -stack-zero loop"
      })
  void aSliceLeavesTheOtherFunctionsOut(String options) {
    assertThat(ct(PROGRAM, options)).isEqualTo(PASSED);
  }

  @ParameterizedTest
  @ValueSource(strings = {"-I", "--include"})
  void aLibraryIsFound(String option) {
    Path library = Tools.write(Tools.directory().resolve("library.jinc"), PROGRAM).getParent();

    assertThat(ct("from L require \"library.jinc\"", "--slice count " + option + " L=" + library))
        .isEqualTo(PASSED);
  }

  @ParameterizedTest
  @CsvSource({
    "--on load --slice count, E0802",
    "--speculative --slice store, E0805",
    "--doit --only count, E0803"
  })
  void aSpellingOfJasminCtTakesEffect(String options, String code) {
    assertThat(ct(PROGRAM, options).err()).contains(code);
  }

  @Test
  void aMisspeltSliceIsNoSuccess() {
    Invocation run = ct(PROGRAM, "--slice cuont");

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).contains("there is no function `cuont`");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--arch arm-m4", "--after parsing", "--sctt"})
  void aWrongOptionIsBadUsage(String options) {
    assertThat(ct(PROGRAM, options).status()).isEqualTo(2);
  }

  @Test
  void aPrintedTypeCanBePastedIn() {
    Invocation run = ct(PROGRAM, "--slice store --infer --print-all");
    String annotation = "#[ct=\"public * x * y -> {x, y}\"]";

    assertThat(run.out())
        .isEqualTo("#[ct=\"x * y -> {x, y}\"] fn add\n" + annotation + " fn store\n");
    assertThat(
            ct(
                PROGRAM.replace("export fn store", annotation + " export fn store"),
                "--slice store"))
        .isEqualTo(PASSED);
  }

  @Test
  void everyFailingFunctionIsReportedHoweverMany() {
    String program =
        IntStream.range(0, 120)
            .mapToObj("#[ct=\"secret -> ()\"] export fn f%d(reg u64 p) { [p] = 0; }\n"::formatted)
            .collect(joining());

    assertThat(
            ct(program, "--doit")
                .err()
                .lines()
                .filter(line -> line.contains("error[E0802]"))
                .count())
        .isEqualTo(120);
  }

  @Test
  void aMistakeInOneFunctionHidesNoLeakInAnother() {
    String err = ct(PROGRAM.replace("x += y;", "x += z;"), "--infer").err();

    assertThat(err).contains("test.jazz:1:39: error[E0201]");
    assertThat(err).contains("test.jazz:4:45: error[E0802]");
  }

  @Test
  void aLongTrailKeepsItsTwoEnds() {
    String moves = "b = a; a = b;\n".repeat(5000);
    String err =
        ct(
                "#[ct=\"secret -> ()\"] export fn f(reg u64 a) { reg u64 b;\n"
                    + moves
                    + "[a] = 0; }",
                "--source-only")
            .err();

    assertThat(err).contains("(1) `a` is declared secret");
    assertThat(err).contains("(5) after 9989 more steps, ");
    assertThat(err.lines().count()).isLessThan(40);
  }
}
