package org.loops.dsl.checks.secrets;

import java.util.Set;
import java.util.regex.Pattern;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;

/**
 * The compiler only warns of an annotation that it ignores. The check cannot do without its own.
 */
public final class IgnoredAnnotations {
  private static final Set<Code> WARNINGS =
      Set.of(Code.ANNOTATION_IGNORED, Code.MISSPELT_ANNOTATION);
  private static final Pattern OF_LEVELS =
      Pattern.compile("\\W*(s?ct|constraints|secret|public|transient|poly)\\b");

  private IgnoredAnnotations() {}

  /** Any other diagnostic stays as it is. */
  public static Diagnostic asError(Diagnostic warning) {
    if (!WARNINGS.contains(warning.code())) {
      return warning;
    }
    String meant =
        warning.fixes().isEmpty()
            ? warning.span().text()
            : warning.fixes().get(0).edits().get(0).replacement();
    return OF_LEVELS.matcher(meant).lookingAt()
        ? new Diagnostic(
            Code.BAD_SECURITY_TYPE,
            warning.span(),
            warning.message(),
            warning.labels(),
            warning.cures(),
            warning.fixes())
        : warning;
  }
}
