package org.loops.dsl.ir;

import java.util.Optional;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Span;

/**
 * Where a statement comes from: its span (for a compound statement, the head before the brace), its
 * annotations, and the call that it was inlined through.
 */
public record Site(Span span, Annotations annotations, Optional<Site> caller) {
  private static final int CALLS_SHOWN = 4;

  public static Site at(Span span) {
    return at(span, Annotations.NONE);
  }

  public static Site at(Span span, Annotations annotations) {
    return new Site(span, annotations, Optional.empty());
  }

  public Site withAnnotations(Annotations others) {
    return new Site(span, others, caller);
  }

  /** The site of a statement that a pass adds here, which takes over no annotation. */
  public Site bare() {
    return withAnnotations(Annotations.NONE);
  }

  /** A new variable, which a pass makes up for this statement. */
  public Place.Var variable(String name, Type type, Storage storage) {
    return Variable.of(name, type, storage, span).at(span);
  }

  public boolean has(KnownAnnotation annotation) {
    return annotations.has(annotation);
  }

  public Diagnostic diagnostic(Code code, String message) {
    return diagnostic(code, span, message);
  }

  public Refusal refusal(Code code, String message) {
    return refusal(code, span, message);
  }

  public Refusal refusal(Code code, Span part, String message) {
    return new Refusal(diagnostic(code, part, message));
  }

  /** A diagnostic on a part of this statement, which also names the calls that led here. */
  public Diagnostic diagnostic(Code code, Span part, String message) {
    return withCalls(Diagnostic.of(code, part, message));
  }

  public Diagnostic withCalls(Diagnostic unlabelled) {
    Diagnostic diagnostic = unlabelled;
    Optional<Site> call = caller;
    for (int shown = 0; call.isPresent() && shown < CALLS_SHOWN; shown++) {
      diagnostic = diagnostic.label(call.get().span, "inlined from this call");
      call = call.get().caller;
    }
    return diagnostic;
  }
}
