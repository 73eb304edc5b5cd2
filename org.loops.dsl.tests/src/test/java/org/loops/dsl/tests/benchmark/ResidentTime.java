package org.loops.dsl.tests.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Pattern;

/** Times the compiler cold and resident, beside another one, and watches the server's heap. */
final class ResidentTime {
  /** What to compile: a file, and the options that both compilers need for it. */
  record Input(String name, List<String> arguments) {
    /** From {@code NAME: ARGUMENTS}. */
    static Input parse(String line) {
      String[] halves = line.split(": +", 2);
      return new Input(halves[0], List.of(halves[1].split(" +")));
    }
  }

  /** The times for one input, in seconds. */
  private record Times(double cold, double warm, double other) {}

  private static final int WARM_UP_RUNS = 3;
  private static final int RUNS = 5;
  private static final int SMALL_RUNS = 11;

  /** A contender that has used this many seconds on an input is not run again. */
  private static final double ENOUGH = 3;

  private static final int COMPILATIONS = 2_000;
  private static final int HEAP_SAMPLES = 4;

  private static final String TEN_LINES =
      """
      export fn sum#(reg u64 words count) -> reg u64 {
        reg u64 i, total#;
        total# = #;
        i = 0;
        while (i < count) {
          total# += [words + 8 * i];
          i += 1;
        }
        return total#;
      }
      """;

  private final Workshop workshop;
  private final List<String> cold;
  private final List<String> warm;

  /** The server is one of its own, so that it has seen no other work. */
  ResidentTime(Workshop workshop) throws IOException {
    this.workshop = workshop;
    String folder = "XDG_RUNTIME_DIR=" + Files.createTempDirectory("loopc-benchmark");
    cold = List.of("env", "LOOPC_SERVER=0", workshop.loopc().get(0));
    warm = List.of("env", "LOOPC_SERVER=1", folder, workshop.loopc().get(0));
  }

  void measure(List<Input> inputs) throws IOException, InterruptedException {
    try {
      compare(inputs);
      heap();
    } finally {
      Workshop.run(warm, "server", "stop");
    }
  }

  /** Without a list of inputs, it takes the examples as plain Jasmin. */
  static List<Input> inputs(Optional<Path> list, Workshop workshop)
      throws IOException, InterruptedException {
    if (list.isPresent()) {
      return Files.readAllLines(list.get()).stream().map(Input::parse).toList();
    }
    List<Input> inputs = new ArrayList<>();
    for (String name : List.of("base64", "chacha20", "sha256")) {
      Path plain = workshop.scratch(name + ".jazz");
      Path example = workshop.root().resolve("examples/" + name + ".jazz");
      Workshop.run(workshop.loopc(), "--emit=jasmin", example, "-o", plain);
      inputs.add(new Input(name, List.of(plain.toString())));
    }
    return inputs;
  }

  private void compare(List<Input> inputs) throws IOException, InterruptedException {
    Input small = new Input("ten lines", List.of(tenLines(0, "small").toString()));
    for (int run = 0; run < WARM_UP_RUNS; run++) {
      for (Input input : inputs) {
        seconds(warm, input);
        seconds(warm, small);
      }
    }
    Workshop.heading(
        List.of(
            "program",
            "cold, s",
            "warm, s",
            "other, s",
            "cold / other",
            "warm / other",
            "warm / cold"));
    double[] logarithms = new double[3];
    for (Input input : inputs) {
      Times times = times(input, RUNS);
      print(input.name(), times);
      logarithms[0] += Math.log(times.cold());
      logarithms[1] += Math.log(times.warm());
      logarithms[2] += Math.log(times.other());
    }
    double[] means = Arrays.stream(logarithms).map(sum -> Math.exp(sum / inputs.size())).toArray();
    print("geometric mean", new Times(means[0], means[1], means[2]));
    print(small.name(), times(small, SMALL_RUNS));
  }

  /** The contenders alternate, so that a slow spell of the machine falls on all of them. */
  private Times times(Input input, int runs) throws IOException, InterruptedException {
    List<List<String>> compilers = new ArrayList<>(List.of(cold, warm));
    workshop.other().ifPresent(compilers::add);
    List<List<Double>> times = List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    for (int run = 0; run < runs; run++) {
      for (int index = 0; index < compilers.size(); index++) {
        if (times.get(index).stream().mapToDouble(Double::doubleValue).sum() < ENOUGH) {
          times.get(index).add(seconds(compilers.get(index), input));
        }
      }
    }
    if (Files.mismatch(output(cold), output(warm)) >= 0) {
      throw new IOException("the server's assembly differs for " + input.name());
    }
    return new Times(median(times.get(0)), median(times.get(1)), median(times.get(2)));
  }

  private double seconds(List<String> compiler, Input input)
      throws IOException, InterruptedException {
    List<Object> arguments = new ArrayList<>(input.arguments());
    arguments.addAll(List.of("-nowarning", "-o", output(compiler)));
    long start = System.nanoTime();
    Workshop.run(compiler, arguments.toArray());
    return (System.nanoTime() - start) / 1e9;
  }

  private Path output(List<String> compiler) throws IOException {
    return workshop.scratch(
        compiler.equals(cold) ? "cold.s" : compiler.equals(warm) ? "warm.s" : "other.s");
  }

  private static double median(List<Double> times) {
    List<Double> sorted = times.stream().sorted().toList();
    int size = sorted.size();
    return size == 0 ? Double.NaN : (sorted.get((size - 1) / 2) + sorted.get(size / 2)) / 2;
  }

  private static void print(String name, Times times) {
    List<String> cells = new ArrayList<>(List.of(name));
    for (double value :
        List.of(
            times.cold(),
            times.warm(),
            times.other(),
            times.cold() / times.other(),
            times.warm() / times.other(),
            times.warm() / times.cold())) {
      cells.add(Double.isNaN(value) ? "" : String.format(Locale.ROOT, "%.3f", value));
    }
    Workshop.line(cells);
  }

  /** Each program has names of its own, so that anything that is kept by name would add up. */
  private void heap() throws IOException, InterruptedException {
    Workshop.heading(List.of("further compilations", "commands served", "live heap, KiB"));
    String pid = field(Workshop.run(warm, "server", "status"), "pid: (\\d+)");
    ExecutorService clients = Executors.newFixedThreadPool(2);
    try {
      int done = 0;
      printHeap(pid, done);
      while (done < COMPILATIONS) {
        List<Callable<String>> batch = new ArrayList<>();
        while (batch.size() < COMPILATIONS / HEAP_SAMPLES) {
          int number = ++done;
          batch.add(
              () ->
                  Workshop.run(warm, tenLines(number, Thread.currentThread().getName()), "-pasm"));
        }
        for (Future<String> compilation : clients.invokeAll(batch)) {
          compilation.get();
        }
        printHeap(pid, done);
      }
    } catch (ExecutionException failure) {
      throw new IOException(failure.getCause());
    } finally {
      clients.shutdown();
    }
  }

  /** A histogram counts the objects that a full collection leaves. */
  private void printHeap(String pid, int done) throws IOException, InterruptedException {
    String histogram = Workshop.run(List.of("jcmd"), pid, "GC.class_histogram");
    long bytes = Long.parseLong(field(histogram, "(?m)^Total +\\d+ +(\\d+)"));
    String served = field(Workshop.run(warm, "server", "status"), "commands served: (\\d+)");
    Workshop.line(List.of(String.valueOf(done), served, String.valueOf(bytes / 1024)));
  }

  private Path tenLines(int number, String name) throws IOException {
    return Files.writeString(
        workshop.scratch(name + ".jazz"), TEN_LINES.replace("#", String.valueOf(number)));
  }

  private static String field(String text, String pattern) {
    return Pattern.compile(pattern).matcher(text).results().findFirst().orElseThrow().group(1);
  }
}
