package org.loops.dsl.tests.benchmark;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Builds each suite in {@code benchmark/suites}, and has {@code driver.c} time its rows. */
final class CodeSpeed {
  /** The ratios are loopc's time over each rival's, in the order of {@link #RIVALS}. */
  record Row(String name, double nanoseconds, List<OptionalDouble> ratios) {
    double overGcc() {
      return ratios.get(0).orElseThrow();
    }
  }

  private static final List<String> RIVALS =
      List.of("gcc", "plain Jasmin", "-O0", "other compiler");
  private static final List<String> GCC = List.of("gcc", "-O2", "-fno-tree-vectorize");

  private final Workshop workshop;
  private final Path directory;
  private final int rivals;

  CodeSpeed(Workshop workshop) {
    this.workshop = workshop;
    this.directory = workshop.root().resolve("org.loops.dsl.tests/benchmark");
    this.rivals = RIVALS.size() - (workshop.other().isPresent() ? 0 : 1);
  }

  List<Row> measure(Pattern only) throws IOException, InterruptedException {
    List<Row> rows = new ArrayList<>();
    for (String suite : suites(only)) {
      run(suite).lines().map(this::parse).forEach(rows::add);
    }
    if (!rows.isEmpty()) {
      print(rows, RIVALS);
      System.out.println("\nGeometric mean against gcc: " + mean(rows, 0));
    }
    return rows;
  }

  private List<String> suites(Pattern only) throws IOException {
    try (Stream<Path> files = Files.list(directory.resolve("suites"))) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.endsWith(".jazz"))
          .map(name -> name.replace(".jazz", ""))
          .filter(only.asPredicate())
          .sorted()
          .toList();
    }
  }

  private String run(String suite) throws IOException, InterruptedException {
    Path source = directory.resolve("suites/" + suite + ".jazz");
    List<Path> libraries = new ArrayList<>();
    libraries.add(library(suite, workshop.loopc(), source));
    libraries.add(library(suite + "-O0", List.of(workshop.loopc().get(0), "-O0"), source));
    throughOther(suite, source).ifPresent(libraries::add);
    Path driver = workshop.scratch(suite);
    Path rivalsInC = source.resolveSibling(suite + ".c");
    Workshop.run(GCC, "-o", driver, directory.resolve("driver.c"), rivalsInC, "-ldl");
    return Workshop.run(List.of(driver.toString()), libraries.toArray());
  }

  /** What the other compiler, if there is one, makes of the source as plain Jasmin. */
  Optional<Path> throughOther(String suite, Path source) throws IOException, InterruptedException {
    if (workshop.other().isEmpty()) {
      return Optional.empty();
    }
    Path plain = workshop.scratch(suite + ".jazz");
    Workshop.run(workshop.loopc(), "--emit=jasmin", source, "-o", plain);
    return Optional.of(library(suite + "-other", workshop.other().get(), plain));
  }

  Path library(String name, List<String> compiler, Path source)
      throws IOException, InterruptedException {
    Path assembly = workshop.scratch(name + ".s");
    Path library = workshop.scratch(name + ".so");
    Workshop.run(compiler, source, "-o", assembly);
    Workshop.run(GCC, "-shared", "-o", library, assembly);
    return library;
  }

  Row parse(String line) {
    List<String> fields = List.of(line.split("\t", -1));
    return new Row(
        fields.get(0),
        Double.parseDouble(fields.get(1)),
        fields.subList(2, 2 + rivals).stream()
            .map(
                ratio ->
                    ratio.isEmpty()
                        ? OptionalDouble.empty()
                        : OptionalDouble.of(Double.parseDouble(ratio)))
            .toList());
  }

  void print(List<Row> rows, List<String> names) {
    List<String> columns = new ArrayList<>(List.of("workload", "loopc, ns"));
    names.subList(0, rivals).forEach(rival -> columns.add("÷ " + rival));
    Workshop.heading(columns);
    for (Row row : rows) {
      List<String> cells = new ArrayList<>(List.of(row.name(), rounded(row.nanoseconds())));
      row.ratios().forEach(ratio -> cells.add(ratio.isPresent() ? ratio(ratio.getAsDouble()) : ""));
      Workshop.line(cells);
    }
  }

  static String mean(List<Row> rows, int rival) {
    return ratio(
        Math.exp(
            rows.stream()
                .mapToDouble(row -> Math.log(row.ratios().get(rival).orElseThrow()))
                .average()
                .orElseThrow()));
  }

  static String ratio(double ratio) {
    return ratio < 0.01 ? "1/" + rounded(1 / ratio) : String.format(Locale.ROOT, "%.2f", ratio);
  }

  private static String rounded(double value) {
    return new BigDecimal(value, new MathContext(3)).toPlainString();
  }
}
