package org.loops.dsl.ide.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.loops.dsl.ide.terminal.Failure;
import org.loops.dsl.ide.terminal.Terminal;

/** Counts what passes and fails, for a command that goes on after a failure. */
final class Score {
  private final Terminal terminal;
  private int passed;
  private int failed;

  Score(Terminal terminal) {
    this.terminal = terminal;
  }

  void add(boolean passes) {
    if (passes) {
      passed++;
    } else {
      failed++;
    }
  }

  /** A file on which the work ends in a {@link Failure} counts as one that fails. */
  void forEach(List<Path> files, Consumer<Path> work) {
    for (Path file : files) {
      try {
        work.accept(file);
      } catch (Failure failure) {
        terminal.error(failure.getMessage());
        failed++;
      }
    }
  }

  boolean isEmpty() {
    return passed + failed == 0;
  }

  /** Prints the last line, and gives the exit status. A run of nothing does not pass. */
  int finish() {
    terminal.print(passed + " passed, " + failed + " failed\n");
    return failed == 0 && passed > 0 ? Main.DONE : Main.REFUSED;
  }
}
