package org.loops.dsl.tests.emit;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Tools;

/** Runs gdb on what {@code -g} writes. */
class DebuggerTest {
  private static final Path SOURCES = Tools.RESOURCES.resolve("emit");

  @ParameterizedTest
  @ValueSource(strings = {"-ATT", "-intel"})
  void gdbStepsThroughLinesAndFindsTheCallers(String syntax) {
    assumeTrue(Tools.isInstalled("gdb"), "gdb is not installed");
    Path source =
        Tools.write(
            Tools.directory().resolve("a \"b\\c;#/stepped.jazz"),
            Tools.read(SOURCES.resolve("stepped.jazz")));
    Path program = Compiled.file(source, "-g", syntax).linkWith(SOURCES.resolve("stepped.c"));

    String session =
        Tools.succeed(
            "gdb",
            "-nx",
            "-batch",
            "-ex",
            "break stepped.jazz:4",
            "-ex",
            "run",
            "-ex",
            "next",
            "-ex",
            "backtrace",
            "-ex",
            "continue",
            program);

    assertThat(session).containsMatch("(?s)\n4\\s+x \\+= s.*\n5\\s+x \\+= 5;");
    assertThat(session)
        .containsMatch("#0 .*inner .*stepped.jazz:5\n#1 .* outer .*stepped.jazz:13\n#2 .* main ");
    assertThat(session).contains("exited normally");
  }
}
