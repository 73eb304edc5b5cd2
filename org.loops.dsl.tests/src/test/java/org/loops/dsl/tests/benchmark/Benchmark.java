package org.loops.dsl.tests.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The program behind {@code benchmark/run}. It prints Markdown tables, and needs only the JDK, so
 * that the script can compile it without Maven.
 */
public final class Benchmark {
  private static final String USAGE =
      """
      usage: run [--only REGEX] [--other 'JASMIN COMPILER'] [--chart FILE.svg] [--programs LIST]
      REGEX chooses among the suites' names, `vector`, `algorithms`, `start-up`, `resident`, `growth`
      and `validation`.\
      """;

  private Benchmark() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    List<String> options = new ArrayList<>(List.of(arguments));
    Path root = Path.of(options.remove(0));
    Pattern only = Pattern.compile(take("--only", options).orElse(""));
    Optional<List<String>> other =
        take("--other", options).map(command -> List.of(command.split(" +")));
    Optional<Path> chart = take("--chart", options).map(Path::of);
    Optional<Path> programs = take("--programs", options).map(Path::of);
    if (!options.isEmpty()) {
      System.err.println(USAGE);
      System.exit(2);
    }

    Workshop workshop = new Workshop(root, other);
    System.out.println(Workshop.machine());
    List<CodeSpeed.Row> rows = new CodeSpeed(workshop).measure(only);
    if (chart.isPresent()) {
      Files.writeString(chart.get(), Chart.draw(rows));
    }
    if (only.matcher("vector").find()) {
      VectorSpeed.measure(workshop);
    }
    if (only.matcher("algorithms").find()) {
      VectorSpeed.measureAlgorithms(workshop);
    }
    CompileTime compileTime = new CompileTime(workshop);
    if (only.matcher("start-up").find()) {
      compileTime.startUp();
    }
    if (only.matcher("resident").find()) {
      new ResidentTime(workshop).measure(ResidentTime.inputs(programs, workshop));
    }
    if (only.matcher("growth").find()) {
      compileTime.growth(List.of(), CompileTime.GROWTH_RUNS);
    }
    if (only.matcher("validation").find()) {
      new ValidationTime(workshop).measure(ResidentTime.inputs(programs, workshop));
      compileTime.growth(List.of("validate"), 1);
    }
  }

  private static Optional<String> take(String name, List<String> options) {
    int at = options.indexOf(name);
    if (at < 0 || at + 1 == options.size()) {
      return Optional.empty();
    }
    options.remove(at);
    return Optional.of(options.remove(at));
  }
}
