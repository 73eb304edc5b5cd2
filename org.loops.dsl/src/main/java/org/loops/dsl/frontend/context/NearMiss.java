package org.loops.dsl.frontend.context;

import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Fix;

/** Finds the name that a misspelt one was probably meant to be. */
public final class NearMiss {
  private static final int LONGEST = 100;

  /** Each guess looks at every name, so a file of nothing but mistakes gets only so many. */
  private static final int GUESSES = 100;

  private int guesses;

  boolean isExhausted() {
    return guesses >= GUESSES;
  }

  /** Adds a cure, and a fix that replaces the error's span, if some known name is close. */
  public Diagnostic suggest(Diagnostic error, String written, Supplier<Stream<String>> known) {
    if (isExhausted() || written.length() > LONGEST) {
      return error;
    }
    guesses++;
    int tolerance = Math.min(3, Math.max(written.length() / 3, written.length() > 1 ? 1 : 0));
    return closest(written, tolerance, known.get())
        .map(name -> proposing(error, name))
        .orElse(error);
  }

  public static Diagnostic proposing(Diagnostic error, String meant) {
    return error
        .cure("did you mean `%s`?".formatted(meant))
        .fix(Fix.replace("Change to `%s`".formatted(meant), error.span(), meant));
  }

  public static Optional<String> closest(String written, int tolerance, Stream<String> known) {
    return known
        .filter(name -> distance(written, name, tolerance) <= tolerance)
        .min(Comparator.comparingInt(name -> distance(written, name, tolerance)));
  }

  /** Edits, where an exchange of two neighbours is one, and case or a missing prefix is none. */
  private static int distance(String written, String name, int tolerance) {
    if (name.endsWith("::" + written)) {
      return 0;
    }
    if (Math.abs(written.length() - name.length()) > tolerance) {
      return Integer.MAX_VALUE;
    }
    String from = written.toLowerCase(Locale.ROOT);
    String to = name.toLowerCase(Locale.ROOT);
    int[][] edits = new int[from.length() + 1][to.length() + 1];
    for (int i = 0; i <= from.length(); i++) {
      for (int j = 0; j <= to.length(); j++) {
        if (i == 0 || j == 0) {
          edits[i][j] = i + j;
          continue;
        }
        int replaced = edits[i - 1][j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        edits[i][j] = Math.min(replaced, 1 + Math.min(edits[i - 1][j], edits[i][j - 1]));
        if (i > 1
            && j > 1
            && from.charAt(i - 1) == to.charAt(j - 2)
            && from.charAt(i - 2) == to.charAt(j - 1)) {
          edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
        }
      }
    }
    return edits[from.length()][to.length()];
  }
}
