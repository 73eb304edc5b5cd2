package org.loops.dsl.ide.lsp.navigation;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.lsp4j.DocumentHighlight;
import org.eclipse.lsp4j.DocumentHighlightKind;
import org.eclipse.lsp4j.Location;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.context.SymbolIndex;
import org.loops.dsl.ide.lsp.text.Positions;
import org.loops.dsl.ide.lsp.workspace.CheckedFile;
import org.loops.dsl.ir.Place;

/** From a name to its declaration and its uses. */
public final class Navigation {
  private Navigation() {}

  public static List<Location> definitions(CheckedFile file, Span cursor) {
    Stream<Span> declarations =
        file.occurrencesAt(cursor).stream().map(each -> each.symbol().declaration());
    Stream<Span> required =
        file.build().symbols().links().stream()
            .filter(link -> link.span().contains(cursor))
            .map(link -> new Span(link.target(), 0, 0));
    return Stream.concat(declarations, required)
        .distinct()
        .map(file.workspace().texts()::location)
        .toList();
  }

  public static List<Location> references(CheckedFile file, Span cursor, boolean withDeclarations) {
    return Mentions.of(file, cursor).occurrences().stream()
        .filter(each -> withDeclarations || !each.isDeclaration())
        .map(each -> file.workspace().texts().location(each.span()))
        .distinct()
        .toList();
  }

  public static List<DocumentHighlight> highlights(CheckedFile file, Span cursor) {
    Set<Span> declarations =
        file.occurrencesAt(cursor).stream()
            .map(each -> each.symbol().declaration())
            .collect(Collectors.toSet());
    Set<Integer> writes =
        file.statements().stream()
            .flatMap(each -> each.statement().targets().stream())
            .filter(Place.Named.class::isInstance)
            .map(target -> target.span().start())
            .collect(Collectors.toSet());
    return file.occurrences()
        .filter(each -> declarations.contains(each.symbol().declaration()))
        .map(each -> new DocumentHighlight(Positions.range(each.span()), access(each, writes)))
        .distinct()
        .toList();
  }

  private static DocumentHighlightKind access(SymbolIndex.Occurrence name, Set<Integer> writes) {
    if (writes.contains(name.span().start())) {
      return DocumentHighlightKind.Write;
    }
    return name.isDeclaration() ? DocumentHighlightKind.Text : DocumentHighlightKind.Read;
  }
}
