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

/** Times whole runs of the compiler: its start-up, and how its time grows with the program. */
final class CompileTime {
  private record Shape(String name, int size, IntFunction<String> program) {}

  private static final int RUNS = 5;
  private static final int FACTOR = 10;
  private static final List<Shape> SHAPES =
      List.of(
          new Shape("copies of an unrolled loop", 20_000, CompileTime::unrolled),
          new Shape("functions", 1_000, CompileTime::functions),
          new Shape("variables", 2_000, CompileTime::variables));

  private final Workshop workshop;

  CompileTime(Workshop workshop) {
    this.workshop = workshop;
  }

  void startUp() throws IOException, InterruptedException {
    Path source = workshop.scratch("sum.jazz");
    Path example = workshop.root().resolve("examples/sum.jazz");
    Workshop.run(workshop.loopc(), "--emit=jasmin", example, "-o", source);
    String jar = workshop.root().resolve("target/launcher/loopc.jar").toString();
    double launcher = seconds(workshop.loopc(), source);
    double plain = seconds(List.of("java", "-jar", jar), source);
    List<String> columns = new ArrayList<>(List.of("file", "./loopc, s", "java -jar, s", "ratio"));
    List<String> cells =
        new ArrayList<>(
            List.of("examples/sum.jazz", shown(launcher), shown(plain), shown(launcher / plain)));
    if (workshop.other().isPresent()) {
      columns.add("other compiler, s");
      cells.add(shown(seconds(workshop.other().get(), source)));
    }
    Workshop.heading(columns);
    Workshop.line(cells);
  }

  void growth() throws IOException, InterruptedException {
    Workshop.heading(List.of("program of n", "n", "at n, s", "at 10 n, s", "ratio"));
    for (Shape shape : SHAPES) {
      double small = seconds(shape, shape.size());
      double large = seconds(shape, FACTOR * shape.size());
      Workshop.line(
          List.of(
              shape.name(),
              String.valueOf(shape.size()),
              shown(small),
              shown(large),
              shown(large / small)));
    }
  }

  private double seconds(Shape shape, int size) throws IOException, InterruptedException {
    return seconds(
        workshop.loopc(),
        Files.writeString(workshop.scratch("growth.jazz"), shape.program().apply(size)));
  }

  private double seconds(List<String> compiler, Path source)
      throws IOException, InterruptedException {
    double[] times = new double[RUNS];
    for (int run = 0; run < RUNS; run++) {
      long start = System.nanoTime();
      Workshop.run(compiler, source, "-o", workshop.scratch("timed.s"));
      times[run] = (System.nanoTime() - start) / 1e9;
    }
    Arrays.sort(times);
    return times[RUNS / 2];
  }

  private static String shown(double value) {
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

  private static String function(String name, String body) {
    return "export fn " + name + "(reg u64 x) -> reg u64 {\n" + body + "return x;\n}\n";
  }

  private static String repeated(int count, IntFunction<String> part) {
    return IntStream.range(0, count).mapToObj(part).collect(joining());
  }
}
