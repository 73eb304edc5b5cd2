package org.loops.dsl.diagnostics;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Collects the diagnostics of one compilation. Inlining and unrolling meet the same mistake many
 * times, so only the first report of a code at a span is kept.
 */
public final class Reporter {
  private record Mistake(Code code, Span span) {}

  private final Map<Mistake, Diagnostic> diagnostics = new LinkedHashMap<>();
  private int errorCount;

  public void report(Diagnostic diagnostic) {
    diagnostics.putIfAbsent(new Mistake(diagnostic.code(), diagnostic.span()), diagnostic);
    if (diagnostic.isError()) {
      errorCount++;
    }
  }

  /** Runs one unit of work. Gives nothing if it reported an error or was refused. */
  public <T> Optional<T> attempt(Supplier<T> work) {
    int before = errorCount;
    try {
      T result = work.get();
      return errorCount == before ? Optional.of(result) : Optional.empty();
    } catch (Refusal refusal) {
      report(refusal.diagnostic());
      return Optional.empty();
    }
  }

  public boolean hasErrors() {
    return errorCount > 0;
  }

  /** In the order of reporting. */
  public List<Diagnostic> diagnostics() {
    return List.copyOf(diagnostics.values());
  }
}
