package org.loops.dsl.tests.cli;

import static com.google.common.truth.Truth.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.loops.dsl.Pass;
import org.loops.dsl.Product;
import org.loops.dsl.Step;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Invocation;
import org.loops.dsl.tests.harness.Tools;

/** What each option does to a run. */
class OptionsTest {
  private static final Path SUM = Tools.ROOT.resolve("examples/sum.jazz");
  private static final String TWO_EXPORTS =
      """
      u64 ONE = 1;
      u64 TWO = 2;
      fn one() -> reg u64 { reg u64 r = ONE; return r; }
      export fn first() -> reg u64 { reg u64 r; r = one(); return r; }
      export fn run() -> reg u64 { reg u64 r = TWO; return r; }
      """;

  private final Path directory = Tools.directory();

  @Test
  void withoutAnOutputFileItOnlyChecks() {
    assertThat(Invocation.of(SUM)).isEqualTo(new Invocation(0, "", ""));
  }

  @Test
  void pasmPrintsWhatTheOutputFileGets() {
    Invocation run = Invocation.of("-pasm", SUM, "-o", directory.resolve("sum.s"));
    assertThat(run.out()).contains("sum:");
    assertThat(Tools.read(directory.resolve("sum.s"))).isEqualTo(run.out());
  }

  @ParameterizedTest
  @CsvSource({
    "--emit=asm, .att_syntax",
    "--emit=jasmin, while (i < count)",
    "--emit header, uint64_t sum(",
    "-ptyping, export fn sum",
    "-print-export-info-json, \"sum\"",
    "-pasm -intel, .intel_syntax",
    "-pasm -intel -ATT, .att_syntax",
    "-pasm -system macosx, _sum:",
    "-pasm -call-conv windows, %rcx",
    "-pasm -g, .loc",
    "-help-intrinsics, #VPADD_8u32",
    "-version, Jasmin 2026.03.2"
  })
  void prints(String flags, String text) {
    Invocation run = onSum(flags);
    assertThat(run.status()).isEqualTo(0);
    assertThat(run.out()).contains(text);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-arch x86-64",
        "-arch=x86-64",
        "-lea -nolea -set0 -noset0",
        "-lazy-regalloc -noinsertarraycopy",
        "-callee-saved tight"
      })
  void changesNothing(String flags) {
    assertThat(onSum("-pasm " + flags)).isEqualTo(onSum("-pasm"));
  }

  @ParameterizedTest
  @CsvSource({
    "-safetyconfig, nothing to configure",
    "-oec sum.ec, EasyCrypt",
    "-checkSCT, constant-time checker",
    "-pinline, --dump-after",
    "-until_parsing, unknown option -until_parsing",
    "-arch z80, 'riscv, x86-64'",
    "-stack-zero sometimes, 'loop, loopSCT, unrolled'",
    "--dump-after=parsing, lowering",
    "-march=pentium, the levels are: x86-64",
    "-march=x86-64+mmx, the features are: adx",
    "-march=x86-64+, the features are: adx",
    "--symbol-prefix=1st, not the start of a name",
    "--symbol-prefix=a;b, not the start of a name",
    "-fvisibility=protected, 'default, hidden'",
    "-DSIZE, KEY=VALUE",
    "--emit=zig, rust",
    "-zero-registers=all, not a boolean",
    "--pointers=all, not a boolean",
    "-MF sum.d, needs another file under -o",
    "-MF sum.s -o ./sum.s, needs another file under -o",
    "-strict, did you mean --strict?",
    "-I nowhere, NAME=DIR",
    "-frobnicate, unknown option -frobnicate",
    "second.jazz, unmatched argument"
  })
  void isBadUsage(String flags, String message) {
    Invocation run = onSum(flags);
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(message);
  }

  @Test
  void helpFitsOnAScreen() {
    List<String> lines = Invocation.of("--help").out().lines().toList();
    assertThat(lines.size()).isAtMost(40);
    assertThat(lines.stream().filter(line -> line.length() > 80).toList()).isEmpty();
    assertThat(lines.get(0)).startsWith("Usage: loopc");
  }

  @Test
  void theManualHasEveryOption() {
    String manual = Tools.read(Tools.ROOT.resolve("docs/command-line.md"));
    List<String> options =
        Invocation.of("--help")
            .out()
            .lines()
            .filter(line -> line.startsWith("  -"))
            .flatMap(
                line -> Stream.of(line.strip().replaceFirst("(?<!,)[ =:].*|,$", "").split(", ")))
            .toList();
    assertThat(options).contains("-pasm");
    options.forEach(option -> assertThat(manual).contains("`" + option));
  }

  @ParameterizedTest
  @EnumSource(Pass.class)
  void eachPassIsDumpedAndTimed(Pass pass) {
    Invocation run = onSum("-timings --dump-after=" + pass);
    assertThat(run.out()).startsWith("// after " + pass + "\n");
    assertThat(run.out()).contains("sum");
    assertThat(run.err()).containsMatch(pass + " +\\d+ ms");
  }

  @Test
  void eachStepIsDumped() {
    List<String> names = Step.all().stream().map(Step::name).toList();
    String out = onSum("--dump-after=" + String.join(",", names)).out();
    assertThat(out.lines().filter(line -> line.startsWith("// after ")).toList())
        .containsExactlyElementsIn(names.stream().map(name -> "// after " + name).toList())
        .inOrder();
  }

  @Test
  void sliceKeepsWhatAFunctionUses() {
    Path file = Tools.write(directory.resolve("two.jazz"), TWO_EXPORTS);
    String first = Invocation.of("--emit=jasmin", "-slice", "first", file).out();
    assertThat(first).containsMatch("(?s)ONE.*fn one.*fn first");
    assertThat(first).doesNotContainMatch("TWO|run");
    assertThat(Invocation.of("-pasm", "-slice", "run", file).out()).doesNotContain("first");
    assertThat(Invocation.of("-pasm", "-slice", "run", "-slice", "first", file))
        .isEqualTo(Invocation.of("-pasm", file));
  }

  @Test
  void sliceExportsOnlyWhatItNames() {
    String source =
        """
        #[stackzero = loop] export fn f(reg u64 x) -> reg u64 { x += 1; return x; }
        export fn g(reg u64 x) -> reg u64 { x = f(x); x *= 2; return x; }
        """;
    Compiled sliced = Compiled.source(source, "-slice", "g");
    assertThat(sliced.result().compiled()).containsExactly("g");
    assertThat(sliced.with("--emit=header").product(Product.HEADER)).doesNotContain(" f(");
    assertThat(sliced.with("-print-export-info-json").product(Product.EXPORT_INFO))
        .doesNotContain("\"f\"");
    String plain = sliced.with("--emit=jasmin").product(Product.JASMIN);
    assertThat(Compiled.source(plain).assembly()).isEqualTo(sliced.assembly());
    assertThat(sliced.with("-slice", "f").result().compiled()).containsExactly("f", "g");
  }

  @Test
  void sliceWarnsOfAnUnknownName() {
    Invocation run = onSum("-pasm -slice product -slice sum");
    assertThat(run)
        .isEqualTo(
            new Invocation(
                0,
                onSum("-pasm").out(),
                "loopc: warning: -slice: there is no function `product`\n"));
    assertThat(onSum("-pasm -slice product").out()).doesNotContain("sum");
    assertThat(onSum("-werror -slice product").status()).isEqualTo(1);
  }

  @Test
  void librariesComeFromTheFlagOrTheEnvironment() {
    Path library = Tools.write(directory.resolve("my lib/n.jinc"), "param int N = 1;").getParent();
    Path file = Tools.write(directory.resolve("main.jazz"), "from Lib require \"n.jinc\"");
    assertThat(Invocation.of(file).status()).isEqualTo(1);
    assertThat(Invocation.of("-I", "Lib=" + library, file).status()).isEqualTo(0);
    assertThat(Invocation.of("-I", "Lib:" + library, file).status()).isEqualTo(0);
    assertThat(Invocation.in(Map.of("JASMINPATH", "Other=x:Lib=" + library), file).status())
        .isEqualTo(0);
    assertThat(Invocation.in(Map.of("JASMINPATH", "Lib=x"), "-I", "Lib=" + library, file).status())
        .isEqualTo(0);
    assertThat(Invocation.of("-print-dependencies", "-I", "Lib=" + library, file).out())
        .isEqualTo(directory + "/my\\ lib/n.jinc\n");
  }

  @Test
  void makeRebuildsWhenARequiredFileChangesOrGoes() throws IOException {
    Path required = Tools.write(directory.resolve("my lib/n #1.jinc"), "param int N = 1;");
    Path file = Tools.write(directory.resolve("main.jazz"), "require \"my lib/n #1.jinc\"");
    Path output = directory.resolve("main.s");
    Path rule = directory.resolve("main.d");
    assertThat(Invocation.of(file, "-o", output, "-MF", file).status()).isEqualTo(1);
    assertThat(Invocation.of(file, "-o", output, "-MF", rule).status()).isEqualTo(0);
    Object[] make = {"make", "-rs", "-f", rule, "--eval=%.s: ; @echo stale", output};
    assertThat(Tools.succeed(make)).isEmpty();
    Files.setLastModifiedTime(output, FileTime.fromMillis(1000));
    Files.setLastModifiedTime(file, FileTime.fromMillis(0));
    assertThat(Tools.succeed(make)).isEqualTo("stale\n");
    Files.delete(required);
    assertThat(Tools.succeed(make)).isEqualTo("stale\n");
  }

  private static Invocation onSum(String flags) {
    return Invocation.of((Object[]) (flags.replace(' ', '\n') + "\n" + SUM).split("\n", -1));
  }
}
