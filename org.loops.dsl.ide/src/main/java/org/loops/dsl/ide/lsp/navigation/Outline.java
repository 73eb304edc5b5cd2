package org.loops.dsl.ide.lsp.navigation;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.lsp4j.DocumentSymbol;
import org.eclipse.lsp4j.Location;
import org.eclipse.lsp4j.SymbolInformation;
import org.eclipse.lsp4j.SymbolKind;
import org.eclipse.lsp4j.WorkspaceSymbol;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ide.lsp.protocol.ClientFeatures;
import org.loops.dsl.ide.lsp.protocol.ClientFeatures.Feature;
import org.loops.dsl.ide.lsp.text.Positions;
import org.loops.dsl.ide.lsp.workspace.Workspace;
import org.loops.dsl.syntax.SyntaxTree;
import org.loops.dsl.syntax.ast.AnnotatedItem;
import org.loops.dsl.syntax.ast.FunctionDefinition;
import org.loops.dsl.syntax.ast.GlobalDefinition;
import org.loops.dsl.syntax.ast.Item;
import org.loops.dsl.syntax.ast.Name;
import org.loops.dsl.syntax.ast.Namespace;
import org.loops.dsl.syntax.ast.Param;
import org.loops.dsl.syntax.ast.TypeAlias;

/** The definitions of a file, and of all files. They come from the syntax, so need no entry. */
public record Outline(SyntaxTree tree, boolean anyKind) {
  private static final int MOST_RESULTS = 1000;

  @SuppressWarnings("deprecation") // The flat form is for editors that know no other.
  public static List<Either<SymbolInformation, DocumentSymbol>> of(
      SyntaxTree tree, String uri, ClientFeatures features) {
    List<DocumentSymbol> symbols =
        new Outline(tree, features.has(Feature.ANY_KIND_IN_OUTLINE)).symbols(tree.items());
    if (features.has(Feature.NESTED_SYMBOLS)) {
      return symbols.stream().map(Either::<SymbolInformation, DocumentSymbol>forRight).toList();
    }
    return flat(symbols, uri, "")
        .map(
            each ->
                new SymbolInformation(
                    each.getName(),
                    each.getKind(),
                    each.getLocation().getLeft(),
                    each.getContainerName()))
        .map(Either::<SymbolInformation, DocumentSymbol>forLeft)
        .toList();
  }

  /**
   * The definitions whose name has the letters of the query in their order; the shortest names
   * first.
   */
  public static List<WorkspaceSymbol> search(
      Workspace workspace, String query, ClientFeatures features) {
    return workspace.sources(workspace.folders()).stream()
        .flatMap(
            path ->
                workspace.tree(path).stream()
                    .map(
                        tree ->
                            new Outline(tree, features.has(Feature.ANY_KIND_IN_SEARCH))
                                .symbols(tree.items()))
                    .flatMap(symbols -> flat(symbols, workspace.texts().uri(path), "")))
        .filter(symbol -> matches(symbol.getName(), query))
        .sorted(Comparator.comparingInt(symbol -> symbol.getName().length()))
        .limit(MOST_RESULTS)
        .toList();
  }

  private static boolean matches(String name, String query) {
    String lower = name.toLowerCase(Locale.ROOT);
    int from = 0;
    for (int letter : query.toLowerCase(Locale.ROOT).chars().toArray()) {
      from = lower.indexOf(letter, from) + 1;
      if (from == 0) {
        return false;
      }
    }
    return true;
  }

  private static Stream<WorkspaceSymbol> flat(
      List<DocumentSymbol> symbols, String uri, String container) {
    return symbols.stream()
        .flatMap(
            symbol -> {
              Location location = new Location(uri, symbol.getSelectionRange());
              String inner = (container.isEmpty() ? "" : container + "::") + symbol.getName();
              return Stream.concat(
                  Stream.of(
                      new WorkspaceSymbol(
                          symbol.getName(), symbol.getKind(), Either.forLeft(location), container)),
                  flat(symbol.getChildren(), uri, inner));
            });
  }

  private List<DocumentSymbol> symbols(List<Item> items) {
    return items.stream().flatMap(item -> symbol(item).stream()).toList();
  }

  private Optional<DocumentSymbol> symbol(Item item) {
    if (item instanceof AnnotatedItem annotated) {
      return symbol(annotated.getItem());
    }
    if (item instanceof Namespace namespace) {
      DocumentSymbol symbol = symbol(namespace.getName(), SymbolKind.Namespace, "");
      symbol.setChildren(symbols(namespace.getItems()));
      return Optional.of(symbol);
    }
    if (item instanceof FunctionDefinition function) {
      Span name = tree.span(function.getName());
      Span signature = new Span(tree.file(), name.end(), tree.span(function.getBody()).start());
      return Optional.of(symbol(function.getName(), SymbolKind.Function, signature.text()));
    }
    if (item instanceof Param param) {
      return Optional.of(
          symbol(param.getName(), SymbolKind.Constant, tree.span(param.getValue()).text()));
    }
    if (item instanceof GlobalDefinition global) {
      return Optional.of(
          symbol(global.getName(), SymbolKind.Variable, tree.span(global.getType()).text()));
    }
    if (item instanceof TypeAlias alias) {
      SymbolKind kind = anyKind ? SymbolKind.TypeParameter : SymbolKind.Class;
      return Optional.of(symbol(alias.getName(), kind, tree.span(alias.getType()).text()));
    }
    return Optional.empty();
  }

  private DocumentSymbol symbol(Name name, SymbolKind kind, String detail) {
    return new DocumentSymbol(
        name.getText(),
        kind,
        Positions.range(tree.span(name.eContainer())),
        Positions.range(tree.span(name)),
        detail.strip().replaceAll("\\s+", " "),
        List.of());
  }
}
