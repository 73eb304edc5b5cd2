package org.loops.dsl.tests.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The checkout, the command of another Jasmin compiler if there is one, and a way to run both. */
record Workshop(Path root, Optional<List<String>> other) {
  List<String> loopc() {
    return List.of(root.resolve("loopc").toString());
  }

  Path scratch(String name) throws IOException {
    return Files.createDirectories(root.resolve("target/benchmark")).resolve(name);
  }

  /** Gives the standard output of a command, which must succeed. */
  static String run(List<String> program, Object... arguments)
      throws IOException, InterruptedException {
    List<String> command =
        Stream.concat(program.stream(), Stream.of(arguments).map(Object::toString)).toList();
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException("this failed: " + String.join(" ", command));
    }
    return output;
  }

  static String machine() throws IOException, InterruptedException {
    String processor = Files.readString(Path.of("/proc/cpuinfo"));
    return "Measured on %s cores of an %s (family %s, model %s), with gcc %s and Java %s."
        .formatted(
            Runtime.getRuntime().availableProcessors(),
            field("model name", processor),
            field("cpu family", processor),
            field("model", processor),
            run(List.of("gcc"), "-dumpfullversion").strip(),
            Runtime.version().feature());
  }

  private static String field(String name, String text) {
    return Pattern.compile("(?m)^" + name + "\\s*: (.*)$")
        .matcher(text)
        .results()
        .map(match -> match.group(1))
        .findFirst()
        .orElse("unknown");
  }

  static void heading(List<String> columns) {
    System.out.println();
    line(columns);
    System.out.println("| --- |" + " ---: |".repeat(columns.size() - 1));
  }

  static void line(List<String> cells) {
    System.out.println("| " + String.join(" | ", cells) + " |");
  }
}
