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
        "--sl count --warn -werror -nowarning -color never",
        "--slice count --arch x86-64 --cc windows --warn --after unroll",
        "--o count --arch x86 --cc win --after unr",
        "--slice count -O0 -stack-zero loop"
      })
  void aSliceLeavesTheOtherFunctionsOut(String options) {
    assertThat(ct(PROGRAM, options)).isEqualTo(PASSED);
  }

  @ParameterizedTest
  @ValueSource(strings = {"-I ", "-I", "--include ", "--include=", "--inc "})
  void aLibraryIsFound(String option) {
    Path library = Tools.write(Tools.directory().resolve("library.jinc"), PROGRAM).getParent();

    assertThat(ct("from L require \"library.jinc\"", "--slice count " + option + "L=" + library))
        .isEqualTo(PASSED);
  }

  @ParameterizedTest
  @CsvSource({
    "--on load --slice count, E0802",
    "--speculative --slice store, E0805",
    "--spec --slice=store, E0805",
    "--doit --only count, E0803",
    "--on load -color always, '\033['"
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
  @ValueSource(
      strings = {
        "--arch z80",
        "--after parsing",
        "--sctt",
        "--source-only -O0",
        "--source-only --call-conv windows",
        "-wall"
      })
  void aWrongOptionIsBadUsage(String options) {
    assertThat(ct(PROGRAM, options).status()).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "--doit", "--sct"})
  void aFileWithoutFunctionsIsNoSuccess(String options) {
    Invocation run = ct("param int N = 1;", options);

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).contains("has no function to check");
  }

  @Test
  void anInlinedFunctionCanBeNamed() {
    String program =
        """
        inline fn load(reg u64 p) -> reg u64 { p = [p]; p = [p]; return p; }
        #[ct="public -> secret"] export fn f(reg u64 p) -> reg u64 { p = load(p); return p; }
        """;

    assertThat(ct(program, "--doit --slice load").err()).contains("test.jazz:1:54: error[E0802]");
  }

  @Test
  void theVersionAndTheHelpNeedNoFile() {
    assertThat(Invocation.of("ct", "--version")).isEqualTo(Invocation.of("--version"));
    assertThat(Invocation.of("ct", "--help=plain").out()).contains("--doit");
  }

  @Test
  void aWarningCanBeSilencedOrFatal() {
    String program = "fn f(reg ptr u64[1] a) { () = #declassify(a[0]); }";

    assertThat(ct(program, "").err()).contains("warning[W0804]");
    assertThat(ct(program, "-nowarning")).isEqualTo(PASSED);
    assertThat(ct(program, "-werror").status()).isEqualTo(1);
    assertThat(ct(program, "-werror").err()).contains("error[W0804]");
  }

  @Test
  void codeThatNeedsAutomaticSpillsIsCheckedWithThem() {
    String program =
        "#[ct=\"public -> ()\"] export fn f(reg u64 p) { %s %s }"
            .formatted(forSixteen("reg u64 x%d = [p];"), forSixteen("[p] = x%d;"));

    assertThat(ct(program, "").err()).contains("error[E0808]");
    assertThat(ct(program, "-auto-spill-all")).isEqualTo(PASSED);
    assertThat(ct(program.replace("x0 = [p]", "x0"), "").err()).contains("warning[W0801]");
  }

  private static String forSixteen(String statement) {
    return IntStream.range(0, 16).mapToObj(statement::formatted).collect(joining(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '»',
      textBlock =
          """
          --infer » #[ct="table * public * x -> {table, x}"]
          --sct   » #[sct="{ ptr: transient, val: { n: table, s: secret } } * transient * { n: x, s: secret } -> secret"]
          """)
  void theInferredTypeOfAnExportFunctionIsPrinted(String mode, String annotation) {
    String program =
        """
        export fn f(reg ptr u64[4] table, reg u64 i x) -> reg u64 {
          _ = #init_msf(); x += table[i]; return x;
        }
        """;

    assertThat(ct(program, mode)).isEqualTo(new Invocation(0, annotation + " fn f\n", ""));
    assertThat(ct(annotation + program, mode)).isEqualTo(PASSED);
    assertThat(ct(annotation + program, mode + " --print").out())
        .startsWith(annotation.substring(0, 5));
  }

  @Test
  void aSpeculativeTypeNamesMsfsAndLevels() {
    String program =
        "fn f(reg u64 x y ms) -> reg u64, reg u64, reg u64 { x = #protect(x, ms); return x, y, ms; }";
    String annotation = "#[sct=\"x * y * msf -> x * y * msf\"]";

    assertThat(ct(program, "--sct --print-all").out()).isEqualTo(annotation + " fn f\n");
    assertThat(ct(annotation + program, "--sct")).isEqualTo(PASSED);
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
