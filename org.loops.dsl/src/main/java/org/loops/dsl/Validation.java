package org.loops.dsl;

import com.google.common.base.Preconditions;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.loops.dsl.diagnostics.SourceFile;

/**
 * What the validator has found. Each failure also has a diagnostic.
 *
 * @param verdicts by the name of each export function, in the order of the source
 */
public record Validation(Request request, Map<String, Verdict> verdicts) {
  /**
   * What to prove.
   *
   * @param assembly a text to prove in the place of loopc's own, made from the same source under
   *     the same options
   * @param budget the steps that one proof of a small function may take. A larger one gets more
   */
  public record Request(Optional<SourceFile> assembly, long budget) {
    public static final Request DEFAULT = new Request(Optional.empty(), 30_000_000);

    public Request {
      Preconditions.checkArgument(budget > 0, "the budget must be positive");
    }
  }

  /** What is known of one export function. */
  public enum Verdict {
    VALIDATED("validated"),
    /** A run on safe inputs shows it. */
    DIFFERS("differs from its source"),
    UNPROVED("could not be proved"),
    OUT_OF_BUDGET("ran out of its budget");

    private final String words;

    Verdict(String words) {
      this.words = words;
    }

    @Override
    public String toString() {
      return words;
    }
  }

  /** Whether there are export functions, and all are validated. */
  public boolean holds() {
    return Set.copyOf(verdicts.values()).equals(Set.of(Verdict.VALIDATED));
  }

  /** Whether loopc's own output is shown to be wrong. */
  public boolean showsBug() {
    return request.assembly().isEmpty() && verdicts.containsValue(Verdict.DIFFERS);
  }

  /** One line for each export function. */
  public String text() {
    return verdicts.entrySet().stream()
        .map(each -> each.getKey() + ": " + each.getValue() + "\n")
        .collect(Collectors.joining());
  }
}
