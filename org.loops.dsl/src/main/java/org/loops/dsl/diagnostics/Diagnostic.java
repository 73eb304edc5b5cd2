package org.loops.dsl.diagnostics;

import java.util.List;
import java.util.stream.Stream;

/**
 * One message. The text stands alone, starts in lower case and quotes names `like this`. Labels
 * point at causes, and cures say what to write instead.
 */
public record Diagnostic(
    Code code, Span span, String message, List<Label> labels, List<String> cures, List<Fix> fixes) {

  /** A second place that explains the first. */
  public record Label(Span span, String text) {}

  public static Diagnostic of(Code code, Span span, String message) {
    return new Diagnostic(code, span, message, List.of(), List.of(), List.of());
  }

  /** The same message under another code. */
  public Diagnostic as(Code other) {
    return new Diagnostic(other, span, message, labels, cures, fixes);
  }

  public Diagnostic label(Span where, String text) {
    return new Diagnostic(code, span, message, plus(labels, new Label(where, text)), cures, fixes);
  }

  public Diagnostic cure(String text) {
    return new Diagnostic(code, span, message, labels, plus(cures, text), fixes);
  }

  public Diagnostic fix(Fix fix) {
    return new Diagnostic(code, span, message, labels, cures, plus(fixes, fix));
  }

  public boolean isError() {
    return code.isError();
  }

  private static <T> List<T> plus(List<T> list, T last) {
    return Stream.concat(list.stream(), Stream.of(last)).toList();
  }
}
