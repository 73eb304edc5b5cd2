package org.loops.dsl.tests.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Times a cold run that compiles and validates, beside another compiler that only compiles. */
final class ValidationTime {
  /** Of one run. The memory is its largest resident set. */
  private record Cost(double seconds, double processorSeconds, double mebibytes) {
    Cost plus(Cost other) {
      return new Cost(
          seconds + other.seconds,
          processorSeconds + other.processorSeconds,
          Math.max(mebibytes, other.mebibytes));
    }

    Stream<String> cells() {
      return Stream.of(
          CompileTime.shown(seconds),
          CompileTime.shown(processorSeconds),
          String.valueOf(Math.round(mebibytes)));
    }
  }

  private static final int RUNS = 3;

  /** A contender that has used this many seconds on an input is not run again. */
  private static final double ENOUGH = 10;

  private static final Pattern PEAK = Pattern.compile("VmHWM:\\s*(\\d+)");
  private static final long POLL_MILLISECONDS = 20;

  private final Workshop workshop;

  ValidationTime(Workshop workshop) {
    this.workshop = workshop;
  }

  void measure(List<ResidentTime.Input> inputs) throws IOException, InterruptedException {
    List<List<String>> contenders = new ArrayList<>();
    contenders.add(List.of("env", "LOOPC_SERVER=0", workshop.loopc().get(0), "--validate"));
    List<String> columns =
        new ArrayList<>(List.of("program", "--validate, s", "processor, s", "MiB"));
    if (workshop.other().isPresent()) {
      contenders.add(workshop.other().get());
      columns.addAll(List.of("other, s", "processor, s", "MiB"));
    }
    Workshop.heading(columns);
    List<Cost> totals = new ArrayList<>(Collections.nCopies(contenders.size(), new Cost(0, 0, 0)));
    for (ResidentTime.Input input : inputs) {
      List<Cost> costs = new ArrayList<>();
      for (List<String> contender : contenders) {
        Cost cost = median(contender, input);
        totals.set(costs.size(), totals.get(costs.size()).plus(cost));
        costs.add(cost);
      }
      print(input.name(), costs);
    }
    print("all", totals);
  }

  private static void print(String name, List<Cost> costs) {
    Workshop.line(Stream.concat(Stream.of(name), costs.stream().flatMap(Cost::cells)).toList());
  }

  private Cost median(List<String> compiler, ResidentTime.Input input)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(compiler);
    command.addAll(input.arguments());
    command.addAll(List.of("-nowarning", "-o", workshop.scratch("timed.s").toString()));
    List<Cost> costs = new ArrayList<>();
    while (costs.size() < RUNS && costs.stream().mapToDouble(Cost::seconds).sum() < ENOUGH) {
      costs.add(run(command));
    }
    costs.sort(Comparator.comparingDouble(Cost::seconds));
    return costs.get(costs.size() / 2);
  }

  /** Looks at the process while it runs, so it misses the last few milliseconds. */
  private Cost run(List<String> command) throws IOException, InterruptedException {
    Path log = workshop.scratch("timed.log");
    long start = System.nanoTime();
    Process process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    long kibibytes = 0;
    Duration processor = Duration.ZERO;
    while (!process.waitFor(POLL_MILLISECONDS, TimeUnit.MILLISECONDS)) {
      kibibytes = Math.max(kibibytes, peak(process));
      processor = process.info().totalCpuDuration().orElse(processor);
    }
    if (process.exitValue() != 0) {
      throw new IOException(String.join(" ", command) + " failed:\n" + Files.readString(log));
    }
    return new Cost(
        (System.nanoTime() - start) / 1e9, processor.toMillis() / 1e3, kibibytes / 1024.0);
  }

  private static long peak(Process process) {
    try {
      Matcher peak = PEAK.matcher(Files.readString(Path.of("/proc/" + process.pid() + "/status")));
      return peak.find() ? Long.parseLong(peak.group(1)) : 0;
    } catch (IOException ended) {
      return 0;
    }
  }
}
