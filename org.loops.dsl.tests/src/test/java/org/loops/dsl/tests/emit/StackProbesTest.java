package org.loops.dsl.tests.emit;

import static com.google.common.truth.Truth.assertThat;

import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Tools;

/** Overflows the stack at every distance from its end, and looks where the first fault lands. */
class StackProbesTest {
  private static final Path SOURCE = Tools.RESOURCES.resolve("emit/guarded.jazz");
  private static final Pattern SPACE = Pattern.compile(" ");

  private record Overflows(int all, int pastTheGuard, int callerFound) {}

  @ParameterizedTest
  @CsvSource({
    "5000, 8, 8, u64, -O0",
    "8, 9000, 8, u64, -intel",
    "8, 8, 30000, u64, -ATT",
    "3000, 3000, 3000, u128, -stack-zero unrolled",
    "4064, 8, 8, u256, -ATT",
    "4096, 8, 8, u256, -call-conv windows",
    "8, 4072, 8, u64, -call-conv windows",
    "8, 8, 4088, u64, -ATT",
    "21000, 4096, 8192, u256, -intel -call-conv windows -stack-zero loopSCT",
    "8, 20480, 8, u64, -stack-zero loop -stack-zero-size u256"
  })
  void everyOverflowHitsTheGuard(int outer, int middle, int inner, String cell, String flags) {
    Overflows overflows = run(compile(outer, middle, inner, cell).with(SPACE.split(flags)));
    assertThat(overflows.all()).isAtLeast((outer + middle + inner) / 16);
    assertThat(overflows.pastTheGuard()).isEqualTo(0);
  }

  @ParameterizedTest
  @CsvSource({"9000, u64, -ATT", "30000, u256, -ATT", "30000, u64, -intel"})
  void theCallerIsFoundFromAProbe(int bytes, String cell, String syntax) {
    Overflows overflows = run(compile(bytes, 8, 8, cell).with("-g", syntax));
    assertThat(overflows.callerFound()).isEqualTo(overflows.all());
  }

  @Test
  void aStackWithinOnePageHasNoProbe() {
    assertThat(compile(1000, 1000, 2000, "u64").assembly()).doesNotContain("4096");
  }

  private static Compiled compile(int outer, int middle, int inner, String cell) {
    String sizes = "param int OUTER = %d; param int MIDDLE = %d; param int INNER = %d;";
    return Compiled.source(
        sizes.formatted(outer, middle, inner) + "type cell = " + cell + ";" + Tools.read(SOURCE));
  }

  private static Overflows run(Compiled compiled) {
    String printed = Tools.succeed(compiled.linkWith(SOURCE.resolveSibling("guarded.c")));
    int[] counts = SPACE.splitAsStream(printed).mapToInt(Integer::parseInt).toArray();
    return new Overflows(counts[0], counts[1], counts[2]);
  }
}
