package org.loops.dsl.tests.harness;

import static com.google.common.truth.Truth.assertWithMessage;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Files and programs outside the JVM. */
public final class Tools {
  /** The top of the checkout. */
  public static final Path ROOT = findRoot();

  public static final Path RESOURCES = ROOT.resolve("org.loops.dsl.tests/src/test/resources");

  private static final Path SCRATCH = makeScratch();
  private static final int MINUTES_ALLOWED = 5;

  /** How a program ended. Its standard output and standard error are merged. */
  public record Finished(int status, String output) {}

  private Tools() {}

  /** A new directory, which is deleted when the JVM ends. */
  public static Path directory() {
    try {
      return Files.createTempDirectory(SCRATCH, "t");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Path write(Path file, String text) {
    try {
      Files.createDirectories(file.getParent());
      return Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The files below a directory whose names have that ending, in a fixed order. */
  public static List<Path> filesUnder(Path directory, String ending) {
    try (Stream<Path> files = Files.walk(directory)) {
      return files.filter(file -> file.toString().endsWith(ending)).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static boolean isInstalled(String program) {
    return Pattern.compile(File.pathSeparator)
        .splitAsStream(System.getenv("PATH"))
        .anyMatch(directory -> Files.isExecutable(Path.of(directory, program)));
  }

  /** Runs a command, whose words are strings or paths, and gives its output. It must succeed. */
  public static String succeed(Object... command) {
    Finished finished = run(command);
    assertWithMessage("exit status of %s\n%s", List.of(command), finished.output())
        .that(finished.status())
        .isEqualTo(0);
    return finished.output();
  }

  /** An executable, made of assembly and a C file that has the {@code main} function. */
  public static Path link(String assembly, Path driver) {
    Path source = write(directory().resolve("program.s"), assembly);
    Path program = source.resolveSibling("program");
    succeed("gcc", "-Wall", "-Werror", "-Wl,--fatal-warnings", "-o", program, driver, source);
    return program;
  }

  public static Finished run(Object... command) {
    return run(new ProcessBuilder(Stream.of(command).map(Object::toString).toList()));
  }

  public static Finished run(ProcessBuilder command) {
    try {
      Path log = Files.createTempFile(SCRATCH, "output", ".txt");
      Process process = command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
      process.getOutputStream().close();
      if (!process.waitFor(MINUTES_ALLOWED, TimeUnit.MINUTES)) {
        process.destroyForcibly();
        throw new AssertionError(command.command() + " does not end");
      }
      return new Finished(process.exitValue(), read(log));
    } catch (IOException | InterruptedException e) {
      throw new AssertionError("cannot run " + command.command(), e);
    }
  }

  private static Path findRoot() {
    Path directory = Path.of("").toAbsolutePath();
    while (!Files.isDirectory(directory.resolve("org.loops.dsl.tests"))) {
      directory = directory.getParent();
    }
    return directory;
  }

  private static Path makeScratch() {
    try {
      Path scratch = Files.createTempDirectory("loopc-tests");
      Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(scratch)));
      return scratch;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static void delete(Path directory) {
    filesUnder(directory, "").stream()
        .sorted(Comparator.reverseOrder())
        .forEach(file -> file.toFile().delete());
  }
}
