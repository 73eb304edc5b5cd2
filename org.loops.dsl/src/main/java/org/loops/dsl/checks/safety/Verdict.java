package org.loops.dsl.checks.safety;

import java.util.List;
import org.loops.dsl.diagnostics.Span;

/**
 * What the check found for one export function.
 *
 * @param unplaced the raw accesses that no argument was found to lead to
 */
public record Verdict(String function, boolean isSafe, List<Range> ranges, List<Span> unplaced) {
  /**
   * The bytes that may be touched from one pointer on, the last not included.
   *
   * @param from in terms of the arguments as they were at the call, and so is {@code to}
   * @param alignment in bytes
   */
  public record Range(String pointer, String from, String to, int alignment) {
    @Override
    public String toString() {
      String aligned = alignment > 1 ? ", aligned to " + alignment + " bytes" : "";
      return "%s: [%s, %s)%s".formatted(pointer, from, to, aligned);
    }
  }

  /** As the command line prints it. The ranges of a function with an alarm mean nothing. */
  public String text() {
    if (!isSafe) {
      return function + ": not proved safe\n";
    }
    StringBuilder text = new StringBuilder(function + ": safe\n");
    ranges.forEach(range -> text.append("  ").append(range).append('\n'));
    for (Span access : unplaced) {
      text.append("  any address, at %s: %s\n".formatted(access, access.text()));
    }
    return text.toString();
  }
}
