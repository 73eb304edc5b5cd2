package org.loops.dsl.ide.cli;

import com.google.common.base.Splitter;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.checks.safety.SafetyChecker;
import picocli.CommandLine.Option;

/** The options of the safety check. */
final class SafetyFlags {
  @Option(names = "-checksafety", description = "Prove the export functions safe.")
  boolean checks;

  @Option(
      names = "-safetyparam",
      paramLabel = "SPEC",
      description = "Name the pointers, as in \"f>out,in;len\".")
  String parameters = "";

  Optional<SafetyChecker.Request> request() {
    return checks ? Optional.of(new SafetyChecker.Request(pointers(), false)) : Optional.empty();
  }

  /** The form is {@code [FUNCTION>]POINTERS;LENGTHS|...}. The check finds the lengths itself. */
  private Map<String, Set<String>> pointers() {
    Map<String, Set<String>> byFunction = new HashMap<>();
    for (String part : Splitter.on('|').omitEmptyStrings().split(parameters)) {
      int arrow = part.indexOf('>');
      String names = part.substring(arrow + 1).replaceFirst("(?s);.*", "");
      byFunction.put(
          part.substring(0, Math.max(arrow, 0)).strip(),
          Set.copyOf(Splitter.on(',').trimResults().splitToList(names)));
    }
    return Map.copyOf(byFunction);
  }
}
