package org.loops.dsl.diagnostics;

import java.util.Comparator;
import java.util.List;

/** A mechanical cure that an editor can apply. The language server tries it before it offers it. */
public record Fix(String title, List<Edit> edits, List<Annotating> annotations) {
  /** Replaces the span, which is empty for an insertion. */
  public record Edit(Span span, String replacement) {
    public static final Comparator<Edit> IN_ORDER =
        Comparator.<Edit>comparingInt(edit -> edit.span().start())
            .thenComparingInt(edit -> edit.span().end());
  }

  /**
   * Annotates the statement around the span. Only the syntax tree knows where that starts, and
   * whether it can take an annotation.
   */
  public record Annotating(Span within, String annotation) {}

  public Fix(String title, List<Edit> edits) {
    this(title, edits, List.of());
  }

  public static Fix annotate(Span within, String annotation) {
    return new Fix(
        "Add `%s`".formatted(annotation), List.of(), List.of(new Annotating(within, annotation)));
  }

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
