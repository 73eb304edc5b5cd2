package org.loops.dsl.tests.emit;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Debugged;
import org.loops.dsl.tests.harness.Emulator;
import org.loops.dsl.tests.harness.Expectations;
import org.loops.dsl.tests.harness.Tools;

/** Runs gdb on what {@code -g} writes. */
class DebuggerTest {
  private static final Path SOURCES = Tools.RESOURCES.resolve("emit");
  private static final Path VARIABLES = SOURCES.resolve("variables.jazz");

  @ParameterizedTest
  @ValueSource(strings = {"-ATT", "-intel"})
  void gdbStepsThroughLinesAndFindsTheCallers(String syntax) {
    Path source =
        Tools.write(
            Tools.directory().resolve("a \"b\\c;#/stepped.jazz"),
            Tools.read(SOURCES.resolve("stepped.jazz")));
    Path program = Compiled.file(source, "-g", syntax).linkWith(SOURCES.resolve("stepped.c"));

    String session = gdb(program, "break stepped.jazz:4", "run", "next", "backtrace", "continue");
    assertThat(session).containsMatch("(?s)\n4\\s+x \\+= s.*\n5\\s+x \\+= 5;");
    assertThat(session)
        .containsMatch("#0 .*inner .*stepped.jazz:5\n#1 .* outer .*stepped.jazz:13\n#2 .* main ");
    assertThat(session).contains("exited normally");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-ATT", "-intel -stack-zero loop -zero-registers"})
  void gdbShowsTheVariablesOfEachFrame(String flags) {
    Compiled compiled = Compiled.file(VARIABLES, ("-g --validate " + flags).split(" ", -1));
    String session =
        gdb(
            compiled.linkWith(SOURCES.resolve("variables.c")),
            "break f",
            "break variables.jazz:4",
            "break variables.jazz:29",
            "run",
            "info args",
            "continue",
            "backtrace full",
            "continue",
            "print/x wide",
            "print/x total + s[3]");
    assertThat(session).contains("x = 5\ny = -3\nt = {1, 2, 3}\n");
    assertThat(session.replaceAll("\\s+", " "))
        .containsMatch(
            "#0 twice .*:4 w = 10 z = 1 #1 local .*:9 keep = 5 #2 .* f \\(x=5,.*:22 parked = 5 .* cells = \\{7, 9\\} total = <optimized out> #3");
    assertThat(session).contains("$1 = 0x2" + "0002".repeat(15) + "\n$2 = 0x200020002002a\n");
  }

  /** The caller's frame is realigned, and the callee's is beyond the reach of a displacement. */
  @ParameterizedTest
  @MethodSource("org.loops.dsl.tests.harness.Emulator#targets")
  void gdbShowsTheFramesOfTheSmallProcessors(String arch) throws IOException, InterruptedException {
    Compiled compiled = Compiled.file(SOURCES.resolve("small_frames.jazz"), "-g", "-arch", arch);
    String session =
        Emulator.of(arch)
            .debug(
                compiled.assembly(),
                SOURCES.resolve("leftovers.c"),
                "break small_frames.jazz:6",
                "continue",
                "print/x far[1100]",
                "next",
                "print sum",
                "up",
                "info locals",
                "up");
    assertThat(session.replaceAll("\\s+", " "))
        .containsMatch(
            "1 = 0x5ec12e75 .*2 = 200 #1 .* work .*:18 .* below = -3 .* cells = \\{7, 1589718645\\} #2 .* _start");
  }

  @Test
  void itShowsNoValueThatTheSourceHasReplaced() {
    assumeTrue(Tools.isInstalled("gdb"), "gdb is not installed");
    Path source = SOURCES.resolve("stale.jazz");
    Debugged run = new Debugged(Compiled.file(source, "-g"), Expectations.callsOf(source));
    assertThat(run.wrong()).isEmpty();
    assertThat(run.located())
        .containsAtLeast(
            "dropped_write 4 x",
            "rotated 18 t",
            "shared_slot 38 second",
            "through_a_pointer 51 a[1]",
            "namesakes 60 t",
            "namesakes 62 t");
  }

  @Test
  void theCodeIsTheSameWithoutIt() {
    for (Path source :
        List.of(VARIABLES, SOURCES.resolve("stale.jazz"), SOURCES.resolve("unwound.jazz"))) {
      assertThat(code(Compiled.file(source, "-g"))).isEqualTo(code(Compiled.file(source)));
    }
  }

  private static String code(Compiled compiled) {
    Path assembly = Tools.write(Tools.directory().resolve("program.s"), compiled.assembly());
    Path object = assembly.resolveSibling("program.o");
    Tools.succeed("as", "--fatal-warnings", "-o", object, assembly);
    return Tools.succeed("readelf", "--hex-dump=.text", object);
  }

  /** What the validator passes over must not be able to run, or to be read. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "call\t.Llocal | call\t.L.0 | neither a local label",
        ".uleb128\t12 | ret | must be in `.text`",
        ".uleb128\t12 | __jasmin_syscall_randombytes__: | can have this label",
        ".debug_loc,\"\" | .debug_loc,\"ax\" | code must be in",
        "endbr64 | .uleb128 1 | cannot read this use"
      })
  void theValidatorTakesOnlyDataForTheDebugger(String old, String edit, String message) {
    Compiled compiled = Compiled.file(VARIABLES, "-g");
    assertThat(compiled.validating(compiled.assembly().replace(old, edit)).messages())
        .contains(message);
  }

  private static String gdb(Path program, String... commands) {
    assumeTrue(Tools.isInstalled("gdb"), "gdb is not installed");
    List<Object> command = new ArrayList<>(List.of("gdb", "-nx", "-batch", program));
    Stream.of(commands).forEach(each -> command.addAll(List.of("-ex", each)));
    return Tools.succeed(command.toArray());
  }
}
