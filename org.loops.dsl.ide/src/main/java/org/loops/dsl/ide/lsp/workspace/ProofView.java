package org.loops.dsl.ide.lsp.workspace;

import com.google.common.base.CharMatcher;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.loops.dsl.Compilation;
import org.loops.dsl.Observer;
import org.loops.dsl.Options;
import org.loops.dsl.Pipeline;
import org.loops.dsl.Validation;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;

/**
 * What the validator has found in one build. It compiles the program again, so that no hint and no
 * other message waits for a proof.
 *
 * @param verdicts none if the program does not compile
 * @param diagnostics only the validator's own
 */
public record ProofView(Map<String, Validation.Verdict> verdicts, List<Diagnostic> diagnostics) {
  static final ProofView NONE = new ProofView(Map.of(), List.of());

  private static final Set<Code> OWN = EnumSet.range(Code.CODE_DIFFERS, Code.NEVER_SAFE);

  static ProofView of(Pipeline.Checked checked, Options options, BooleanSupplier cancellation) {
    Observer observer =
        new Observer() {
          @Override
          public boolean isCancelled() {
            return cancellation.getAsBoolean();
          }
        };
    Compilation result = Pipeline.compile(checked, options, observer);
    return new ProofView(
        result.validation().map(Validation::verdicts).orElse(Map.of()),
        result.diagnostics().stream()
            .filter(each -> OWN.contains(each.code()))
            .map(each -> inSources(each, checked.source().files()))
            .toList());
  }

  /** The editor has no file for the assembly, so an instruction is quoted. */
  private static Diagnostic inSources(Diagnostic found, List<SourceFile> files) {
    Span span = files.contains(found.span().file()) ? found.span() : new Span(files.get(0), 0, 0);
    Diagnostic shown = Diagnostic.of(found.code(), span, found.message());
    for (Diagnostic.Label label : found.labels()) {
      String instruction = CharMatcher.whitespace().collapseFrom(label.span().text(), ' ');
      shown =
          files.contains(label.span().file())
              ? shown.label(label.span(), label.text())
              : shown.cure("`%s`: %s".formatted(instruction, label.text()));
    }
    for (String cure : found.cures()) {
      shown = shown.cure(cure);
    }
    return shown;
  }
}
