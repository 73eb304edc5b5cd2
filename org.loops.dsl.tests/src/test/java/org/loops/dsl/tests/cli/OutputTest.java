package org.loops.dsl.tests.cli;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.loops.dsl.ide.cli.Main;
import org.loops.dsl.tests.harness.Installation;
import org.loops.dsl.tests.harness.Invocation;
import org.loops.dsl.tests.harness.Tools;

/** The output file is written whole or not at all, and nothing else is lost. */
class OutputTest {
  private static final String VALID =
      "require \"n.jinc\"\nexport fn f() -> reg u64 { reg u64 r = N; return r; }";

  private final Path directory = Tools.directory();
  private final Path required = Tools.write(directory.resolve("n.jinc"), "param int N = 1;");
  private final Path source = Tools.write(directory.resolve("main.jazz"), VALID);
  private final Path output = directory.resolve("out.s");

  @Test
  void aRefusalMakesNoFileAndKeepsAnOldOne() {
    Tools.write(required, "");
    assertThat(Invocation.of(source, "-o", output).status()).isEqualTo(1);
    assertThat(files()).containsExactly(directory, required, source);
    Tools.write(output, "old");
    assertThat(Invocation.of(source, "-o", output).status()).isEqualTo(1);
    assertThat(Tools.read(output)).isEqualTo("old");
  }

  @Test
  void noSourceFileIsOverwrittenUnderAnyName() throws IOException {
    Path symbolic = Files.createSymbolicLink(directory.resolve("symbolic.s"), source);
    Path hard = Files.createLink(directory.resolve("hard.s"), source);
    for (Path name : List.of(source, required, symbolic, hard, directory.resolve("./main.jazz"))) {
      Invocation run = Invocation.of("--emit=jasmin", source, "-o", name);
      assertThat(run.status()).isEqualTo(1);
      assertThat(run.err()).contains("it is the source file");
    }
    assertThat(Tools.read(source)).isEqualTo(VALID);
  }

  @Test
  void anOldFileKeepsItsModeAndItsLinks() throws IOException {
    Files.setPosixFilePermissions(
        Tools.write(output, "old"), PosixFilePermissions.fromString("rw-r-----"));
    Path link = Files.createSymbolicLink(directory.resolve("link.s"), output);
    assertThat(Invocation.of(source, "-o", link).status()).isEqualTo(0);
    assertThat(Tools.read(output)).contains("f:");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(output)))
        .isEqualTo("rw-r-----");
    assertThat(files()).containsExactly(directory, required, source, output, link);
  }

  @Test
  void aPathThatCannotBeUsedIsNamedWithTheReason() {
    Path missing = directory.resolve("missing/file");
    assertRefused(Invocation.of(missing), "cannot read " + missing + ": no such file or directory");
    assertRefused(Invocation.of(directory), "cannot read " + directory + ": is a directory");
    assertRefused(
        Invocation.of(source, "-o", missing),
        "cannot write " + missing + ": no such file or directory");
    assertRefused(
        Invocation.of(source, "-o", directory), "cannot write " + directory + ": is a directory");
  }

  @Test
  void aFullDeviceIsReported() {
    assumeTrue(Files.exists(Path.of("/dev/full")), "this system has no /dev/full");
    assertRefused(
        Invocation.of(source, "-o", "/dev/full"),
        "cannot write /dev/full: no space left on device");
  }

  @ParameterizedTest
  @CsvSource({"/dev/stdout, 1", "/dev/stderr, 2", "/proc/self/fd/2, 2"})
  void aStandardStreamKeepsWhatComesBeforeAndAfter(String name, int stream) throws IOException {
    String script = "{ echo before >&N; loopc %s -o %s; echo after >&N; } N>log";
    try (Installation loopc = new Installation()) {
      loopc.run(
          "export LOOPC_SERVER=0; " + script.replace("N", "" + stream).formatted(source, name));

      assertThat(loopc.read("log"))
          .isEqualTo("before\n" + Invocation.of("-pasm", source).out() + "after\n");
    }
  }

  /** A limit on the size of files makes a write fail half-way, as a full disk does. */
  @Test
  void aWriteThatFailsHalfWayLosesNothing() {
    Tools.write(output, "old");
    Tools.Finished run =
        Tools.run(
            "sh",
            "-c",
            "ulimit -f 1 && exec \"$@\"",
            "sh",
            Path.of(System.getProperty("java.home"), "bin", "java"),
            "-XX:-UsePerfData",
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName(),
            Tools.ROOT.resolve("examples/sha256.jazz"),
            "-o",
            output);
    assertThat(run)
        .isEqualTo(
            new Tools.Finished(1, "loopc: error: cannot write " + output + ": file too large\n"));
    assertThat(Tools.read(output)).isEqualTo("old");
    assertThat(files()).containsExactly(directory, required, source, output);
  }

  private static void assertRefused(Invocation run, String message) {
    assertThat(run).isEqualTo(new Invocation(1, "", "loopc: error: " + message + "\n"));
  }

  private List<Path> files() {
    return Tools.filesUnder(directory, "");
  }
}
