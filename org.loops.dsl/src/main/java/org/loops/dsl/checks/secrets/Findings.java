package org.loops.dsl.checks.secrets;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Span;

/** The outcome of checking one form of a program. */
public record Findings(SecretFlows flows, List<Diagnostic> diagnostics) {
  /**
   * These diagnostics, with each replaced by those of an earlier form that concern the same
   * statement. Only they can know that a branch is the early stop of a quantified loop, say.
   */
  public List<Diagnostic> inTheWordsOf(Findings written) {
    if (written == this) {
      return diagnostics;
    }
    List<Diagnostic> worded = new ArrayList<>();
    for (Diagnostic found : diagnostics) {
      List<Diagnostic> better =
          written.diagnostics.stream().filter(each -> explains(each, found)).toList();
      worded.addAll(better.isEmpty() ? List.of(found) : better);
    }
    return worded;
  }

  /**
   * An error at a call has the leak itself in its last label, and inlining brings that to light.
   */
  private static boolean explains(Diagnostic written, Diagnostic found) {
    if (written.isError() != found.isError()) {
      return false;
    }
    return meet(written.span(), found.span())
        || (!written.labels().isEmpty()
            && Iterables.getLast(written.labels()).span().equals(found.span()));
  }

  private static boolean meet(Span one, Span other) {
    return one.contains(other)
        || other.contains(one)
        || (one.file().equals(other.file()) && one.line() == other.line());
  }
}
