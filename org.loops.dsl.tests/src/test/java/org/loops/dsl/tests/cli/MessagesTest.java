package org.loops.dsl.tests.cli;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.loops.dsl.Observer;
import org.loops.dsl.Options;
import org.loops.dsl.Pass;
import org.loops.dsl.Pipeline;
import org.loops.dsl.ide.cli.Flags;
import org.loops.dsl.ide.cli.Main;
import org.loops.dsl.ide.terminal.Caller;
import org.loops.dsl.ide.terminal.Terminal;
import org.loops.dsl.tests.harness.Invocation;
import org.loops.dsl.tests.harness.Tools;

/** How errors, warnings and loopc's own faults reach the user. */
class MessagesTest {
  private static final Path SUM = Tools.ROOT.resolve("examples/sum.jazz");
  private static final String WRITES_COUNTER =
      """
      export fn f(reg u64 n) {
      \treg u64 i;
      \tfor i = 0 to n {
      \t\ti += 1;
      \t}
      }
      """;
  private static final String OLD_AND_UNROLLED =
      """
      export fn f(reg u64 p) {
        inline int k;
        for k = 0 to 2 { (u8)[p + k] = 0; }
      }
      """;

  @Test
  void anErrorShowsItsPlaceAndItsCause() {
    Path file = source(WRITES_COUNTER);
    Invocation run = Invocation.of(file);
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).startsWith(file + ":4:3: error[E0302]: ");
    assertThat(run.err())
        .containsMatch(" 3 \\|     for i = 0 to n \\{\n   \\| +-+ `i` is the counter");
    assertThat(run.err()).contains(" 4 |         i += 1;\n   |         ^");
  }

  @Test
  void colourIsOnlyForThoseWhoWantIt() {
    Path file = source(WRITES_COUNTER);
    String coloured = Invocation.of("-color", "always", file).err();
    assertThat(coloured).contains("\033[1;31m");
    assertThat(coloured.replaceAll("\033\\[[\\d;]+m", "")).isEqualTo(Invocation.of(file).err());
  }

  @Test
  void sourceTextCannotSteerTheTerminal() {
    assertThat(Invocation.of(source("/* \033[2J */ param int N = M;")).err())
        .contains("/* ?[2J */");
  }

  @Test
  void errorsOfAllPassesComeInTheOrderOfTheFile() {
    String err =
        Invocation.of(
                source(
                    "export fn f(reg u64 x) -> reg u64 { #unspill(x); return x; }\nexport fn g() { y = 1; }"))
            .err();
    assertThat(err).containsMatch("(?s):1:\\d+: error.*:2:\\d+: error");
  }

  @Test
  void atMostAHundredErrorsArePrinted() {
    String body =
        IntStream.range(0, 150).mapToObj(i -> "x" + i + " = 1;\n").collect(Collectors.joining());
    List<String> lines =
        Invocation.of(source("export fn f() {\n" + body + "}")).err().lines().toList();
    assertThat(lines.stream().filter(line -> line.contains(": error[")).count()).isEqualTo(100);
    assertThat(lines).contains("loopc: error: found 150 errors; at most 100 are printed");
  }

  @Test
  void flagsChooseTheWarnings() {
    Path file = source(OLD_AND_UNROLLED);
    assertThat(Invocation.of(file).err()).contains("warning[W0101]");
    assertThat(Invocation.of(file).err()).doesNotContain("W0102");
    assertThat(Invocation.of("-wimplicit-inline", file).err()).contains("warning[W0102]");
    assertThat(Invocation.of("-wall", file).err()).contains("warning[W0102]");
    assertThat(Invocation.of("-nowarning", "-werror", file)).isEqualTo(new Invocation(0, "", ""));
  }

  @Test
  void werrorRefusesAProgramWithAWarning() {
    Path file = source(OLD_AND_UNROLLED);
    Invocation run = Invocation.of("-werror", file, "-o", file.resolveSibling("out.s"));
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).contains("error[W0101]");
    assertThat(Files.exists(file.resolveSibling("out.s"))).isFalse();
  }

  @Test
  void aBugIsOneLineUnlessDebugIsGiven() {
    assertThat(withBrokenOutput("-pasm").lines().toList()).hasSize(1);
    assertThat(withBrokenOutput("-pasm")).startsWith("loopc: internal error");
    assertThat(withBrokenOutput("-pasm", "-debug")).contains("\tat org.loops.dsl");
  }

  private static String withBrokenOutput(String... flags) {
    PrintWriter out =
        new PrintWriter(Writer.nullWriter()) {
          @Override
          public void print(String text) {
            throw new IllegalStateException("planted");
          }
        };
    StringWriter err = new StringWriter();
    List<String> arguments = Stream.concat(Stream.of(flags), Stream.of(SUM.toString())).toList();
    assertThat(
            Main.run(
                arguments,
                new Terminal(out, new PrintWriter(err), Map.of(), false, Caller.THIS_PROCESS)))
        .isEqualTo(3);
    return err.toString();
  }

  @Test
  void aCancelledCompilationRunsNoFurtherPass() {
    List<Pass> done = new ArrayList<>();
    Observer impatient =
        new Observer() {
          @Override
          public boolean isCancelled() {
            return done.contains(Pass.LOWERING);
          }

          @Override
          public void finished(Pass pass, Duration time, Supplier<String> dump) {
            done.add(pass);
          }
        };
    Options options = Flags.parse(List.of()).options(Map.of());
    assertThrows(CancellationException.class, () -> Pipeline.compile(SUM, options, impatient));
    assertThat(done).containsExactly(Pass.FRONTEND, Pass.LOWERING);
  }

  private static Path source(String text) {
    return Tools.write(Tools.directory().resolve("test.jazz"), text);
  }
}
