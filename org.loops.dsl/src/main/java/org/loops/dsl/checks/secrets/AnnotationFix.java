package org.loops.dsl.checks.secrets;

import java.util.regex.Pattern;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Site;

/** The quick fix that puts an annotation before a statement. */
final class AnnotationFix {
  /**
   * The site of {@code while { ... } (condition)} is its condition, and an {@code else if} takes no
   * annotation.
   */
  private static final Pattern INSIDE_A_STATEMENT = Pattern.compile("(\\(|\\belse)\\s*\\z");

  private static final int LOOK_BACK = 200;

  private AnnotationFix() {}

  /** Adds no fix where the site is not the start of a statement. */
  static Diagnostic offer(Diagnostic error, Site statement, String annotation) {
    Span start = statement.span();
    String before =
        new Span(start.file(), Math.max(0, start.start() - LOOK_BACK), start.start()).text();
    return INSIDE_A_STATEMENT.matcher(before).find() || start.text().startsWith("(")
        ? error
        : error.fix(Fix.insertBefore("Add `%s`".formatted(annotation), start, annotation + " "));
  }
}
