package org.loops.dsl.checks.secrets;

import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.ir.Site;

/** The quick fix that puts an annotation before a statement. */
final class AnnotationFix {
  private AnnotationFix() {}

  static Diagnostic offer(Diagnostic error, Site statement, String annotation) {
    return error.fix(Fix.annotate(statement.span(), annotation));
  }
}
