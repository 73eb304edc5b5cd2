package org.loops.dsl.checks.safety;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.loops.dsl.ir.safety.ArgumentAlignments.Argument;

/**
 * What the check found for one export function.
 *
 * @param alignments in bytes, what the proof presumes of each pointer or array that needs any
 */
public record Verdict(
    String function, boolean isSafe, List<Range> ranges, Map<Argument, Integer> alignments) {
  /**
   * The bytes that may be touched from one pointer on, the last not included.
   *
   * @param from in terms of the arguments as they were at the call, and so is {@code to}
   */
  public record Range(String pointer, String from, String to) {}

  /** As the command line prints it. The ranges of a function with an alarm mean nothing. */
  public String text() {
    if (!isSafe) {
      return function + ": not proved safe\n";
    }
    Map<String, String> needs = new LinkedHashMap<>();
    ranges.forEach(
        range -> needs.put(range.pointer(), "[" + range.from() + ", " + range.to() + ")"));
    alignments.forEach(
        (pointer, bytes) ->
            needs.merge(pointer.toString(), "aligned to " + bytes + " bytes", "%s, %s"::formatted));
    StringBuilder text = new StringBuilder(function + ": safe\n");
    needs.forEach((pointer, need) -> text.append("  %s: %s\n".formatted(pointer, need)));
    return text.toString();
  }
}
