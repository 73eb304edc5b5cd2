package org.loops.dsl.checks.secrets;

import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multimap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;

/** The outcome of checking one form of a program. */
public record SecretsReport(SecretFlows flows, List<Diagnostic> diagnostics) {
  private record Line(SourceFile file, int number) {}

  /**
   * These diagnostics, each replaced by any that the typed program has on the same line. So "this
   * branch depends on" becomes "where this loop stops depends on" for a quantified loop.
   */
  public List<Diagnostic> inTheWordsOf(SecretsReport written) {
    if (diagnostics.equals(written.diagnostics)) {
      return diagnostics;
    }
    Multimap<Line, Diagnostic> byLine = LinkedHashMultimap.create();
    Multimap<Span, Diagnostic> byLeak = LinkedHashMultimap.create();
    for (Diagnostic each : written.diagnostics) {
      linesOf(each.span()).forEach(line -> byLine.put(line, each));
      // An error at a call has the leak itself in its last label, and after inlining the error is
      // there.
      if (!each.labels().isEmpty()) {
        byLeak.put(Iterables.getLast(each.labels()).span(), each);
      }
    }
    Set<Diagnostic> worded = new LinkedHashSet<>();
    for (Diagnostic found : diagnostics) {
      List<Diagnostic> better =
          Stream.concat(
                  linesOf(found.span()).flatMap(line -> byLine.get(line).stream()),
                  byLeak.get(found.span()).stream())
              .filter(each -> each.isError() == found.isError())
              .toList();
      worded.addAll(better.isEmpty() ? List.of(found) : better);
    }
    return List.copyOf(worded);
  }

  private static Stream<Line> linesOf(Span span) {
    return IntStream.rangeClosed(span.line(), span.file().lineOf(span.end()))
        .mapToObj(number -> new Line(span.file(), number));
  }
}
