package org.loops.dsl.tests.loops;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Tools;

/**
 * Memcheck reports a branch or an address that depends on undefined bytes. With the secrets marked
 * undefined, that is a test for leaks.
 */
class ConstantTimeTest {
  private static final Path SOURCES = Tools.RESOURCES.resolve("secrets");
  private static final String LEAK = "Conditional jump or move depends on uninitialised value";

  @ParameterizedTest
  @ValueSource(strings = {"--emit=asm", "-O0", "--emit=jasmin"})
  void constantTimeLoopsLeakNothing(String flag) {
    Compiled compiled = compiled("quantifiers.jazz", flag);
    assertThat(memcheck(compiled, "quantifiers.c")).isEqualTo(new Tools.Finished(0, ""));
  }

  @Test
  void loopsThatStopEarlyAreReported() {
    String source = Tools.read(SOURCES.resolve("quantifiers.jazz")).replace("#[constant_time]", "");
    String report = memcheck(Compiled.source(source), "quantifiers.c").output();
    assertThat(report).contains(LEAK);
    for (String function :
        List.of("equal", "contains", "has_two_zeros", "subset", "nonzero_and_small")) {
      assertThat(report).contains(function);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"--emit=asm", "-O0"})
  void theCryptographicExamplesLeakNothing(String flag) {
    Compiled compiled = Compiled.file(SOURCES.resolve("examples.jazz"), flag);
    assertThat(memcheck(compiled, "examples.c")).isEqualTo(new Tools.Finished(0, ""));
  }

  @ParameterizedTest
  @ValueSource(strings = {"--emit=asm", "-O0", "--emit=jasmin"})
  void vectorLoopsLeakNothing(String flag) {
    Compiled compiled = compiled("vector.jazz", flag);

    assertThat(memcheck(compiled, "vector.c")).isEqualTo(new Tools.Finished(0, ""));
  }

  @Test
  void aLookUpOutsideAVectorLoopIsReported() {
    String source = Tools.read(SOURCES.resolve("vector.jazz")).replace("#[vector] ", "");

    assertThat(memcheck(Compiled.source(source), "vector.c").output()).contains("to_hex");
  }

  private static Compiled compiled(String file, String flag) {
    Compiled source = Compiled.file(SOURCES.resolve(file));
    return flag.equals("--emit=jasmin") ? source.roundTrip("--strict") : source.with(flag);
  }

  private static Tools.Finished memcheck(Compiled compiled, String driver) {
    assumeTrue(Tools.isInstalled("valgrind"), "valgrind is not installed");
    return Tools.run(
        "valgrind", "--quiet", "--error-exitcode=9", compiled.linkWith(SOURCES.resolve(driver)));
  }
}
