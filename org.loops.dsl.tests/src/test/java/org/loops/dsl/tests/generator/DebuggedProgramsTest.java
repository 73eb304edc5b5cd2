package org.loops.dsl.tests.generator;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.loops.dsl.ir.Function;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Debugged;
import org.loops.dsl.tests.harness.Expectations;
import org.loops.dsl.tests.harness.Tools;

/** gdb shows no wrong value in a generated program. {@code -Ddebugged=N} tries more of them. */
class DebuggedProgramsTest {
  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("debugged", 2));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void eachValueIsOneOfTheInterpreter(long seed) {
    assumeTrue(Tools.isInstalled("gdb"), "gdb is not installed");
    Sample sample = (seed % 4 == 3 ? Family.CROWDED : Family.GENERAL).sample(seed);
    Compiled compiled = Compiled.source(sample.text(), "-g", seed % 3 == 2 ? "-O0" : "-ATT");
    assumeFalse(compiled.result().isRefused(), "the program needs too many registers");
    Function export = compiled.result().source().program().functionsByName().get(sample.name());
    Debugged run =
        new Debugged(
            compiled, List.of(new Expectations.Call(sample.name(), sample.calls(export).get(0))));
    assertThat(run.located()).isNotEmpty();
    assertWithMessage("%s", sample.text()).that(run.wrong()).isEmpty();
  }
}
