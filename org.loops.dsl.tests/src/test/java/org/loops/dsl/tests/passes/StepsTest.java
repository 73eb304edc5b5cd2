package org.loops.dsl.tests.passes;

import static com.google.common.truth.Truth.assertThat;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.loops.dsl.Observer;
import org.loops.dsl.Pipeline;
import org.loops.dsl.Step;
import org.loops.dsl.ide.cli.Flags;
import org.loops.dsl.tests.harness.Tools;

/** The dump of each step of expansion shows that step's job. */
class StepsTest {
  private static final String PROGRAM =
      """
      inline fn twice(reg u64 x) -> reg u64 { x += x; return x; }

      export fn f(reg mut ptr u64[2] p, reg u64 y) -> reg ptr u64[2] {
        #[spill] reg u64 kept;
        reg u64 unused = 77;
        kept = twice(y);
        #spill(p);
        #unspill(p);
        p[0] = kept;
        #spill(p);
        #unspill(p);
        return p;
      }
      """;

  private final Map<String, String> dumps = dumps();

  private static Map<String, String> dumps() {
    Map<String, String> dumps = new HashMap<>();
    Pipeline.compile(
        Tools.write(Tools.directory().resolve("steps.jazz"), PROGRAM),
        Flags.parse(List.of("-auto-spill", "--verify")).options(Map.of()),
        new Observer() {
          @Override
          public void finished(Step step, Duration time, Supplier<String> dump) {
            dumps.put(step.name(), dump.get());
          }
        });
    return dumps;
  }

  @ParameterizedTest
  @CsvSource({"auto-spill, inlining, twice", "inlining, spills, #spill", "spills, dead-code, 77"})
  void stepRemoves(String previous, String step, String text) {
    assertThat(dumps.get(previous)).contains(text);
    assertThat(dumps.get(step)).doesNotContain(text);
  }

  @ParameterizedTest
  @CsvSource({"loop-tuning, auto-spill, stack u64", "flags, respills, :2]"})
  void stepAdds(String previous, String step, String text) {
    assertThat(dumps.get(previous)).doesNotContain(text);
    assertThat(dumps.get(step)).contains(text);
  }

  @Test
  void theChecksChangeNothing() {
    assertThat(dumps.get("dead-code")).contains("export fn f");
    assertThat(dumps.get("variables")).isEqualTo(dumps.get("dead-code"));
    assertThat(dumps.get("flags")).isEqualTo(dumps.get("dead-code"));
  }
}
