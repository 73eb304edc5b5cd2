package org.loops.dsl.diagnostics;

/**
 * Abandons the unit of work, a statement or a function, that cannot go on after an error. Whoever
 * catches it reports the diagnostic and goes on with the next unit.
 */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient Diagnostic diagnostic;

  public Refusal(Diagnostic diagnostic) {
    super(diagnostic.message(), null, false, false);
    this.diagnostic = diagnostic;
  }

  public Refusal(Code code, Span span, String message) {
    this(Diagnostic.of(code, span, message));
  }

  public Refusal label(Span where, String text) {
    return new Refusal(diagnostic.label(where, text));
  }

  public Refusal cure(String text) {
    return new Refusal(diagnostic.cure(text));
  }

  public Refusal fix(Fix fix) {
    return new Refusal(diagnostic.fix(fix));
  }

  public Diagnostic diagnostic() {
    return diagnostic;
  }
}
