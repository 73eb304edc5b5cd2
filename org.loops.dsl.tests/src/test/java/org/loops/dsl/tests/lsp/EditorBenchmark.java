package org.loops.dsl.tests.lsp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.eclipse.lsp4j.InlayHintParams;
import org.eclipse.lsp4j.SemanticTokensParams;
import org.loops.dsl.Observer;
import org.loops.dsl.Pipeline;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.ide.cli.Flags;

/**
 * The program behind {@code benchmark/editor}. It types at the end of the largest file of a
 * program, and times the server's answers. No file on disk changes.
 */
public final class EditorBenchmark {
  private static final int WARM_UP = 10;
  private static final int TIMED = 20;
  private static final int EDITS = 500;
  private static final int EDITS_PER_BATCH = 10;
  private static final int EDITS_PER_CENSUS = 100;
  private static final String TYPE_ERROR = "\nfn benchmark_type_error() { reg u64 x; x = true; }\n";
  private static final String ALLOCATION_ERROR = "\n" + Samples.crowded(20);

  private final Editor editor;
  private final Buffer buffer;
  private final int end;

  private EditorBenchmark(Editor editor, Path file, String text) {
    this.editor = editor;
    this.buffer = editor.open(file, text);
    this.end = text.length();
  }

  public static void main(String[] arguments) throws IOException {
    if (arguments.length < 2) {
      System.err.println("usage: editor FILE.jazz [OPTIONS OF LOOPC]");
      System.exit(2);
    }
    Path entry = Path.of(arguments[1]).toAbsolutePath().normalize();
    List<String> flags = List.of(arguments).subList(2, arguments.length);
    Pipeline.Checked program =
        Pipeline.check(entry, Flags.parse(flags).options(System.getenv()), Observer.NONE);
    if (program.isRefused()) {
      System.err.println(entry + " has errors");
      System.exit(1);
    }
    List<SourceFile> files = program.source().files();
    SourceFile largest =
        Collections.max(files, Comparator.comparingInt(file -> file.text().length()));
    Path edited = Path.of(largest.name()).toAbsolutePath().normalize();
    System.out.printf(
        "%d files, %d lines; typing in %s, %d lines%n%n",
        files.size(),
        files.stream().mapToLong(file -> file.text().lines().count()).sum(),
        edited.getFileName(),
        largest.text().lines().count());

    List<String> command = new ArrayList<>(List.of(arguments[0], "lsp"));
    command.addAll(flags);
    ProcessBuilder server =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
    try (Editor editor = new Editor(server, entry.getParent(), Editor.modern())) {
      if (!edited.equals(entry)) {
        editor.open(entry, files.get(0).text());
      }
      EditorBenchmark benchmark = new EditorBenchmark(editor, edited, largest.text());
      benchmark.latencies();
      benchmark.heap();
    }
    // LSP4J's threads would keep the process for a minute.
    System.exit(0);
  }

  private void latencies() {
    System.out.println("| from an edit to | median, ms | slowest, ms |\n| --- | ---: | ---: |");
    latency("a type error", TYPE_ERROR, "E0203");
    latency("an allocation error", ALLOCATION_ERROR, "E0504");
  }

  private void latency(String what, String mistake, String code) {
    long[] times = new long[TIMED];
    for (int run = -WARM_UP; run < TIMED; run++) {
      // The back end is still at work on this correction when the mistake comes, as in real typing.
      append("", () -> !buffer.codes().contains(code));
      long start = System.nanoTime();
      append(mistake, () -> buffer.codes().contains(code));
      if (run >= 0) {
        times[run] = Duration.ofNanos(System.nanoTime() - start).toMillis();
      }
    }
    Arrays.sort(times);
    System.out.printf("| %s | %d | %d |%n", what, times[TIMED / 2], times[TIMED - 1]);
  }

  private void heap() throws IOException {
    System.out.println("\n| edits | live heap, KiB |\n| ---: | ---: |");
    for (int edit = 0; edit <= EDITS; edit++) {
      String comment = "\n// edit " + edit;
      if (edit % EDITS_PER_BATCH == 0) {
        editor.settle(() -> append(comment, () -> true));
        Editor.get(buffer.documents().inlayHint(new InlayHintParams(buffer.id(), buffer.whole())));
      } else {
        append(comment, () -> true);
        Editor.get(buffer.documents().semanticTokensFull(new SemanticTokensParams(buffer.id())));
      }
      if (edit % EDITS_PER_CENSUS == 0) {
        System.out.printf("| %d | %d |%n", edit, liveBytes() >> 10);
      }
    }
  }

  private void append(String text, BooleanSupplier until) {
    buffer.type(end, buffer.text().length(), text);
    editor.await(until);
  }

  /** The serial collector leaves some dead objects in place, except in every fourth collection. */
  private long liveBytes() throws IOException {
    long least = Long.MAX_VALUE;
    for (int collection = 0; collection < 4; collection++) {
      least = Math.min(least, census());
    }
    return least;
  }

  /** The histogram follows a full collection, and its last number is the total. */
  private long census() throws IOException {
    Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
    Process census =
        new ProcessBuilder(
                jcmd.toString(), String.valueOf(editor.process().pid()), "GC.class_histogram")
            .start();
    String histogram = new String(census.getInputStream().readAllBytes(), UTF_8).strip();
    return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1));
  }
}
