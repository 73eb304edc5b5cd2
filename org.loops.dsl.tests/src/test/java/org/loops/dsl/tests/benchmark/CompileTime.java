package org.loops.dsl.tests.benchmark;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Times whole runs of the compiler: its start-up, and how its time grows with the program. */
final class CompileTime {
  private record Shape(String name, int size, IntFunction<String> program) {}

  private record Job(List<String> compiler, Path source) {}

  private static final int START_UP_RUNS = 21;
  static final int GROWTH_RUNS = 5;
  private static final int FACTOR = 10;
  private static final List<Shape> SHAPES =
      List.of(
          new Shape("copies of an unrolled loop", 20_000, CompileTime::unrolled),
          new Shape("functions", 1_000, CompileTime::functions),
          new Shape("variables", 2_000, CompileTime::variables),
          new Shape("loops with an exit", 200, CompileTime::loops));

  private final Workshop workshop;

  CompileTime(Workshop workshop) {
    this.workshop = workshop;
  }

  void startUp() throws IOException, InterruptedException {
    Path source = workshop.scratch("sum.jazz");
    Path example = workshop.root().resolve("examples/sum.jazz");
    Workshop.run(workshop.loopc(), "--emit=jasmin", example, "-o", source);
    String jar = workshop.root().resolve("target/launcher/loopc.jar").toString();
    List<Job> jobs = new ArrayList<>();
    jobs.add(new Job(workshop.loopc(), source));
    jobs.add(new Job(List.of("java", "-jar", jar), source));
    workshop.other().ifPresent(other -> jobs.add(new Job(other, source)));
    double[] times = medianSeconds(jobs, START_UP_RUNS);
    List<String> columns = new ArrayList<>(List.of("file", "./loopc, s", "java -jar, s", "ratio"));
    List<String> cells =
        new ArrayList<>(
            List.of(
                "examples/sum.jazz", shown(times[0]), shown(times[1]), shown(times[0] / times[1])));
    if (workshop.other().isPresent()) {
      columns.add("other compiler, s");
      cells.add(shown(times[2]));
    }
    Workshop.heading(columns);
    Workshop.line(cells);
  }

  void growth(List<String> command, int runs) throws IOException, InterruptedException {
    Workshop.heading(List.of("program of n", "n", "at n, s", "at 10 n, s", "ratio"));
    for (Shape shape : SHAPES) {
      double[] times =
          medianSeconds(
              List.of(
                  job(shape, shape.size(), command), job(shape, FACTOR * shape.size(), command)),
              runs);
      Workshop.line(
          List.of(
              shape.name(),
              String.valueOf(shape.size()),
              shown(times[0]),
              shown(times[1]),
              shown(times[1] / times[0])));
    }
  }

  private Job job(Shape shape, int size, List<String> command) throws IOException {
    Path source = workshop.scratch("growth" + size + ".jazz");
    List<String> compiler = Stream.concat(workshop.loopc().stream(), command.stream()).toList();
    return new Job(compiler, Files.writeString(source, shape.program().apply(size)));
  }

  /** The jobs alternate, so that a slow spell of the machine falls on all of them. */
  private double[] medianSeconds(List<Job> jobs, int runs)
      throws IOException, InterruptedException {
    double[][] times = new double[jobs.size()][runs];
    for (int run = 0; run < runs; run++) {
      for (int index = 0; index < jobs.size(); index++) {
        Job job = jobs.get(index);
        long start = System.nanoTime();
        if (job.compiler().contains("validate")) {
          Workshop.run(job.compiler(), job.source());
        } else {
          Workshop.run(job.compiler(), job.source(), "-o", workshop.scratch("timed.s"));
        }
        times[index][run] = (System.nanoTime() - start) / 1e9;
      }
    }
    return Arrays.stream(times).mapToDouble(CompileTime::median).toArray();
  }

  private static double median(double[] values) {
    return Arrays.stream(values).sorted().toArray()[values.length / 2];
  }

  static String shown(double value) {
    return String.format(Locale.ROOT, "%.2f", value);
  }

  private static String unrolled(int copies) {
    return function("f", "inline int i;\nfor i = 0 to " + copies + " { x += i; x <<r= 7; }\n");
  }

  private static String functions(int count) {
    return repeated(count, i -> function("f" + i, "x += " + i + ";\nx <<r= 7;\n"));
  }

  private static String variables(int count) {
    return function(
        "f",
        repeated(
            count, i -> "reg u64 v# = x;\nv# <<r= 7;\nx += v#;\n".replace("#", String.valueOf(i))));
  }

  private static String loops(int count) {
    return function(
        "f",
        repeated(
            count,
            i ->
                "for reg u64 i = 0 to 9 { x <<r= 7;  if x == %d { break; }  x += i; }\n"
                    .formatted(i)));
  }

  private static String function(String name, String body) {
    return "export fn " + name + "(reg u64 x) -> reg u64 {\n" + body + "return x;\n}\n";
  }

  private static String repeated(int count, IntFunction<String> part) {
    return IntStream.range(0, count).mapToObj(part).collect(joining());
  }
}
