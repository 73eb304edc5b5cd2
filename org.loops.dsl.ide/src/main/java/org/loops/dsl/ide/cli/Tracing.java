package org.loops.dsl.ide.cli;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.loops.dsl.Observer;
import org.loops.dsl.Pass;
import org.loops.dsl.Step;
import org.loops.dsl.ide.terminal.ProgressLine;
import org.loops.dsl.ide.terminal.Terminal;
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
      description = "Print the program after that pass or step.")
  List<String> dumped = new ArrayList<>();

  /** The name of a pass stands for its last step, unless a step has that name. */
  Observer observer(Terminal terminal) {
    Map<String, Step> steps = new LinkedHashMap<>();
    Step.all().forEach(step -> steps.put(step.pass().toString(), step));
    Step.all().forEach(step -> steps.put(step.name(), step));
    Map<Step, String> wanted = new HashMap<>();
    dumped.forEach(word -> wanted.put(Choice.of(command, "--dump-after", word, steps), word));
    ProgressLine progress = new ProgressLine(terminal.err());
    return new Observer() {
      @Override
      public boolean isCancelled() {
        return terminal.caller().isGone();
      }

      @Override
      public void validating(int done, int all) {
        if (terminal.caller().isWatched()) {
          progress.show(done, all);
        }
      }

      @Override
      public void finished(Step step, Duration time, Supplier<String> dump) {
        if (wanted.containsKey(step)) {
          terminal.print("// after " + wanted.get(step) + "\n" + dump.get());
        }
      }

      @Override
      public void finished(Pass pass, Duration time, Supplier<String> dump) {
        if (timed) {
          terminal.err().printf(Locale.ROOT, "%-10s %6d ms%n", pass, time.toMillis());
        }
      }
    };
  }
}
