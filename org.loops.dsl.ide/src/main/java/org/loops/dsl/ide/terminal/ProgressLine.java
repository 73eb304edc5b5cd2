package org.loops.dsl.ide.terminal;

import java.io.PrintWriter;

/** Shows on a terminal how far a long validation is, in one line that is gone in the end. */
public final class ProgressLine {
  /** A run that ends within so many reports shows nothing. They come ten times a second. */
  private static final int QUIET = 10;

  private final PrintWriter screen;
  private int reports;
  private String shown = "";

  public ProgressLine(PrintWriter screen) {
    this.screen = screen;
  }

  public void show(int done, int all) {
    reports++;
    String line =
        done >= all || reports <= QUIET
            ? ""
            : "validating: %d of %d proofs, %d s".formatted(done, all, reports / QUIET);
    if (!line.equals(shown)) {
      screen.append("\r" + " ".repeat(shown.length()) + "\r" + line).flush();
      shown = line;
    }
  }
}
