package org.loops.dsl.tests.interpreter;

import static com.google.common.truth.Truth.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.loops.dsl.tests.harness.Invocation;
import org.loops.dsl.tests.harness.Tools;

/**
 * {@code loopc run} and {@code exec}. Every {@code // expect} under programs is interpreted too.
 */
class RunTest {
  private static final Path SOURCES = Tools.RESOURCES.resolve("interpreter");
  private static final Pattern STOP = Pattern.compile("// (.*) stops with (E\\d+)$");

  private static Invocation run(String file, String call) {
    return Invocation.of(
        Stream.concat(Stream.of("run", SOURCES.resolve(file)), Stream.of(call.split(" ")))
            .toArray());
  }

  @ParameterizedTest
  @CsvSource({
    "add 1 2, 3",
    "add -1 0x10, 15",
    "negate 5, -5",
    "A::square 100000000000, 10000000000000000000000",
    "order 1 2 true, 2|1|false",
    "values hex:0102, hex:0902|1",
    "partly, hex:07??",
    "increment hex:ff00aa, [p] = hex:0001aa",
    "guarded 0, 0",
    "first_zero hex:0100, 1|[p] = hex:0100"
  })
  void printsTheResults(String call, String lines) {
    assertThat(run("results.jazz", call))
        .isEqualTo(new Invocation(0, lines.replace('|', '\n') + "\n", ""));
  }

  @ParameterizedTest
  @CsvSource({
    "nothing, there is no function `nothing`",
    "add 1, but was given 1",
    "add 1 two, cannot be `two`",
    "negate 128, cannot be `128`",
    "negate hex:00, cannot be `hex:00`",
    "values hex:01, cannot be `hex:01`",
    "increment hex:012, cannot be `hex:012`"
  })
  void refusesWrongArguments(String call, String message) {
    Invocation refused = run("results.jazz", call);
    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.err()).contains(message);
  }

  @TestFactory
  List<DynamicTest> stopsAtTheMarkedLine() {
    List<DynamicTest> tests = new ArrayList<>();
    List<String> lines = Tools.read(SOURCES.resolve("stops.jazz")).lines().toList();
    for (int at = 0; at < lines.size(); at++) {
      Matcher mark = STOP.matcher(lines.get(at));
      if (mark.find()) {
        String message = "stops.jazz:%d:\\d+: error.*%s".formatted(at + 1, mark.group(2));
        tests.add(DynamicTest.dynamicTest(mark.group(1), () -> stops(mark.group(1), message)));
      }
    }
    assertThat(tests).isNotEmpty();
    return tests;
  }

  private static void stops(String call, String message) {
    Invocation stopped = run("stops.jazz", call);
    assertThat(stopped.err()).containsMatch(message);
    assertThat(stopped.status()).isEqualTo(1);
    assertThat(stopped.out()).isEmpty();
  }

  @Test
  void aStopNamesTheCallsThatLedToIt() {
    assertThat(run("stops.jazz", "caller 0").err()).containsMatch("(?s)r = quotient.*in this call");
  }

  @Test
  void execPrintsItsResults() {
    String printed =
        "Evaluation of word (4096:4, 4100:4):\nFF\nEvaluation of bytes ():\n[1A; 0; undef]\n";
    assertThat(Invocation.of(SOURCES.resolve("exec.jazz")))
        .isEqualTo(new Invocation(0, printed, ""));
    assertThat(Invocation.of(SOURCES.resolve("exec.jazz"), "-pasm").out())
        .doesNotContain("Evaluation");
  }

  @Test
  void anEndlessExecIsRefused() {
    Path file = Tools.directory().resolve("endless.jazz");
    Invocation refused = Invocation.of(Tools.write(file, "fn f() { while (true) {} }\nexec f()\n"));
    assertThat(refused.status()).isEqualTo(1);
    assertThat(refused.err()).contains("past the limit of 1000000 iterations");
  }
}
