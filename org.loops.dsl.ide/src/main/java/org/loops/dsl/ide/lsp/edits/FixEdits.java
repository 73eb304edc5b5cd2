package org.loops.dsl.ide.lsp.edits;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ide.lsp.text.ParseCache;
import org.loops.dsl.ide.lsp.text.Patch;
import org.loops.dsl.ide.lsp.workspace.Build;
import org.loops.dsl.syntax.SyntaxTree;
import org.loops.dsl.syntax.ast.IfStep;
import org.loops.dsl.syntax.ast.Step;

/** Makes text edits of a fix. This is where the syntax tree places annotations. */
final class FixEdits {
  private FixEdits() {}

  /** Nothing if an annotation has no place, or if a result would change without an error. */
  static Optional<Patch> of(Fix fix, Build build) {
    List<Fix.Edit> edits = new ArrayList<>(fix.edits());
    for (Fix.Annotating each : fix.annotations()) {
      Optional<Span> start = startOfStatement(each.within(), build.treeOf(each.within()));
      if (start.isEmpty()) {
        return Optional.empty();
      }
      edits.add(new Fix.Edit(start.get(), each.annotation() + " "));
    }
    return SilentChanges.areMadeBy(fix, build) ? Optional.empty() : Optional.of(new Patch(edits));
  }

  /** An {@code else if} takes no annotation. */
  private static Optional<Span> startOfStatement(Span within, SyntaxTree tree) {
    return ParseCache.nodesNear(within, Step.class, tree)
        .filter(step -> tree.span(step).contains(within))
        .reduce((outer, inner) -> inner)
        .filter(step -> !(step.eContainer() instanceof IfStep))
        .map(step -> new Span(tree.file(), tree.span(step).start(), tree.span(step).start()));
  }
}
