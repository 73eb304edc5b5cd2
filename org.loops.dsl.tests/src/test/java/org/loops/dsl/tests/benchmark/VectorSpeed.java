package org.loops.dsl.tests.benchmark;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Times the kernels in {@code benchmark/vector} beside what gcc and clang make of the same C, and
 * those in {@code benchmark/algorithms} beside code that was vectorised by hand.
 */
final class VectorSpeed {
  /** The kernels of the means come first. The rest are the examples, and more searches. */
  private static final int KERNELS = 12;

  private static final List<String> GCC = List.of("gcc", "-O3", "-mavx2");
  private static final List<String> CLANG = List.of("clang", "-O3", "-mavx2");

  private VectorSpeed() {}

  static void measure(Workshop workshop) throws IOException, InterruptedException {
    Path directory = workshop.root().resolve("org.loops.dsl.tests/benchmark");
    Path source = directory.resolve("vector/kernels.jazz");
    Path byClang = workshop.scratch("vector-clang.so");
    Workshop.run(CLANG, "-shared", "-fPIC", "-o", byClang, source.resolveSibling("kernels.c"));
    CodeSpeed builder = new CodeSpeed(workshop);
    List<Path> libraries =
        new ArrayList<>(List.of(builder.library("vector", workshop.loopc(), source), byClang));
    builder.throughOther("vector", source).ifPresent(libraries::add);
    List<CodeSpeed.Row> rows = time(workshop, GCC, source, libraries, "-ldl");
    builder.print(rows, List.of("gcc", "scalar Jasmin", "clang", "other compiler"));
    List<CodeSpeed.Row> kernels = rows.subList(0, KERNELS);
    System.out.printf(
        "%nGeometric mean of the first %d: %s against gcc, %s against clang%n",
        KERNELS, CodeSpeed.mean(kernels, 0), CodeSpeed.mean(kernels, 2));
  }

  static void measureAlgorithms(Workshop workshop) throws IOException, InterruptedException {
    Path source =
        workshop.root().resolve("org.loops.dsl.tests/benchmark/algorithms/algorithms.jazz");
    CodeSpeed builder = new CodeSpeed(workshop);
    List<Path> libraries =
        List.of(
            builder.library("algorithms", workshop.loopc(), source),
            builder.library(
                "algorithms-O0",
                Stream.concat(workshop.loopc().stream(), Stream.of("-O0")).toList(),
                source));
    builder.print(
        time(workshop, CLANG, source, libraries, "-lcrypto"), List.of("C", "plain Jasmin", "-O0"));
  }

  /** Runs the {@code rows.c} beside a source, which needs that system library. */
  private static List<CodeSpeed.Row> time(
      Workshop workshop, List<String> compiler, Path source, List<Path> libraries, String needed)
      throws IOException, InterruptedException {
    Path driver = workshop.scratch(source.getParent().getFileName().toString());
    Workshop.run(
        compiler,
        "-o",
        driver,
        source.getParent().resolveSibling("driver.c"),
        source.resolveSibling("rows.c"),
        needed);
    return Workshop.run(List.of(driver.toString()), libraries.toArray())
        .lines()
        .map(new CodeSpeed(workshop)::parse)
        .toList();
  }
}
