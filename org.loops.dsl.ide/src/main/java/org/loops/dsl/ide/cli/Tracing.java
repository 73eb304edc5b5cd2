package org.loops.dsl.ide.cli;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.loops.dsl.Observer;
import org.loops.dsl.Pass;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options that show the compiler at work. */
final class Tracing {
  @Spec(Spec.Target.MIXEE)
  CommandSpec command;

  @Option(names = "-timings", description = "Print the time that each pass takes.")
  boolean timed;

  /** {@link Main} looks for this one. */
  @Option(names = "-debug", description = "Print the stack trace of a bug in loopc.")
  boolean debug;

  @Option(
      names = "--dump-after",
      paramLabel = "PASS",
      split = ",",
      description = "Print the program after that pass.")
  List<String> dumped = new ArrayList<>();

  Observer observer(Terminal terminal) {
    List<Pass> passes =
        dumped.stream()
            .map(word -> Choice.of(command, "--dump-after", word, Choice.among(Pass.values())))
            .toList();
    return new Observer() {
      @Override
      public void finished(Pass pass, Duration time, Supplier<String> dump) {
        if (timed) {
          terminal.err().printf(Locale.ROOT, "%-10s %6d ms%n", pass, time.toMillis());
        }
        if (passes.contains(pass)) {
          terminal.print("// after " + pass + "\n" + dump.get());
        }
      }
    };
  }
}
