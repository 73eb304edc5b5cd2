package org.loops.dsl.diagnostics;

import java.util.List;

/** A mechanical cure that an editor can apply. */
public record Fix(String title, List<Edit> edits) {
  /** Replaces the span, which is empty for an insertion. */
  public record Edit(Span span, String replacement) {}

  public static Fix replace(String title, Span span, String replacement) {
    return new Fix(title, List.of(new Edit(span, replacement)));
  }

  public static Fix insertBefore(String title, Span span, String text) {
    return replace(title, new Span(span.file(), span.start(), span.start()), text);
  }

  public static Fix insertAfter(String title, Span span, String text) {
    return replace(title, new Span(span.file(), span.end(), span.end()), text);
  }
}
