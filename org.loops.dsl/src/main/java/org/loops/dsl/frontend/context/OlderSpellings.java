package org.loops.dsl.frontend.context;

import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;

/** Collects the spellings of older releases: one message for each kind and file, with one fix. */
public final class OlderSpellings {
  /** What has changed since. */
  public enum Kind {
    MEMORY_ACCESS("a type before a memory access"),
    ARRAY_VIEW("a type without `:` in an access"),
    INT_CAST("`(int)` on a word"),
    BARE_ANNOTATION("an annotation without brackets"),
    ANNOTATED_TARGET("a `#NAME(...)`, which has no effect, around the left side"),
    INTRINSIC_NAME("this name of an intrinsic"),
    WIDE_RESULT("a wider result of this intrinsic without a cast"),
    STACK_RESULT("`stack` for a result that is a `reg ptr`");

    private final String description;

    Kind(String description) {
      this.description = description;
    }
  }

  private record Group(SourceFile file, Kind kind) {}

  private record Use(String today, List<Fix.Edit> edits) {}

  private final Transcriber transcriber;
  private final Map<Group, Map<Span, Use>> groups = new LinkedHashMap<>();

  OlderSpellings(Transcriber transcriber) {
    this.transcriber = transcriber;
  }

  /** The edits must not overlap those of another use, which may be nested in this one. */
  public void add(Kind kind, Span span, String today, Fix.Edit... edits) {
    transcriber.respell(List.of(edits));
    groups
        .computeIfAbsent(new Group(span.file(), kind), absent -> new LinkedHashMap<>())
        .putIfAbsent(span, new Use(today, List.of(edits)));
  }

  public void replace(Kind kind, Span span, String today) {
    add(kind, span, today, new Fix.Edit(span, today));
  }

  public List<Diagnostic> diagnostics(boolean strict) {
    return groups.entrySet().stream()
        .map(each -> diagnostic(each.getKey().kind(), each.getValue(), strict))
        .toList();
  }

  private static Diagnostic diagnostic(Kind kind, Map<Span, Use> uses, boolean strict) {
    Span first = Collections.min(uses.keySet(), Comparator.comparingInt(Span::start));
    String more = uses.size() == 1 ? "" : " (and %d more in this file)".formatted(uses.size() - 1);
    List<Fix.Edit> edits =
        uses.values().stream()
            .flatMap(use -> use.edits().stream())
            .sorted(Fix.Edit.IN_ORDER)
            .toList();
    String message = kind.description + " is a spelling of older Jasmin releases" + more;
    String title = "Use today's spelling" + (uses.size() == 1 ? "" : " in the whole file");
    return Diagnostic.of(strict ? Code.NOT_PLAIN_JASMIN : Code.OLDER_SPELLING, first, message)
        .cure("write `%s`".formatted(uses.get(first).today()))
        .fix(new Fix(title, edits));
  }
}
