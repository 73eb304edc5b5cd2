package org.loops.dsl.syntax;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.eclipse.emf.ecore.EObject;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.syntax.ast.Item;

/** What parsed of one file, with the place of each node. No required child of a node is null. */
public record SyntaxTree(
    SourceFile file, List<Item> items, Map<EObject, Span> spans, Damage damage, int tokens) {

  /**
   * What syntax errors cost.
   *
   * @param places where tokens were cut out or made up
   * @param words the words that were cut out, any of which may have been declared there
   * @param abandoned whether the rest of the file went unread
   */
  public record Damage(List<Span> places, Set<String> words, boolean abandoned) {
    public boolean touches(Span span) {
      return places.stream()
          .anyMatch(each -> each.start() <= span.end() && span.start() < each.end());
    }
  }

  public Span span(EObject node) {
    return spans.get(node);
  }
}
