package org.loops.dsl.ide.lsp.assist;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.context.Symbol;
import org.loops.dsl.ide.lsp.text.Lexeme;
import org.loops.dsl.ide.lsp.workspace.CheckedFile;

/** What can be named at the cursor, also where the code around it does not parse. */
public final class Scope {
  private final Map<String, Symbol> values = new LinkedHashMap<>();
  private final Map<String, Symbol> functions = new LinkedHashMap<>();
  private final Map<String, Symbol> others = new LinkedHashMap<>();
  private final Optional<Symbol> function;
  private final List<Symbol> symbols;
  private final Span cursor;

  Scope(CheckedFile file, Span cursor, List<Lexeme> before) {
    this.symbols = file.build().symbols().symbols();
    this.cursor = cursor;
    function = functionAround(cursor, symbols, before);
    String namespace =
        function.map(Scope::namespaceOf).orElseGet(() -> openNamespace(cursor, symbols));
    for (Symbol symbol : symbols) {
      if (symbol.scope().isEmpty()) {
        if (symbol.declaration().file() == cursor.file()
            && symbol.extent().start() >= function.map(Symbol::extent).orElse(cursor).start()) {
          break;
        }
        declare(symbol, namespace);
      }
    }
    // A function that is not closed yet ends with its last whole statement.
    function.ifPresent(
        around ->
            file.build()
                .symbols()
                .localsAt(cursor.file(), Math.min(cursor.start(), around.extent().end()))
                .forEach(local -> values.put(local.name(), local)));
  }

  /** The symbol's namespace as a prefix, such as {@code A::B::}. */
  public static String namespaceOf(Symbol symbol) {
    String qualified = symbol.qualifiedName();
    return qualified.substring(0, qualified.length() - symbol.name().length());
  }

  boolean isInFunction() {
    return function.isPresent();
  }

  /**
   * The symbols in scope, under each spelling that reaches them, such as {@code f} and {@code
   * A::f}.
   */
  Stream<Map.Entry<String, Symbol>> names() {
    return Stream.of(values, functions, others).flatMap(table -> table.entrySet().stream());
  }

  /** The parameters of the next function, which its annotations can name. */
  Stream<Symbol> parametersAhead() {
    return symbols.stream()
        .filter(
            each -> each.kind() == Symbol.Kind.FUNCTION && each.extent().file() == cursor.file())
        .map(Symbol::extent)
        .filter(extent -> extent.start() >= cursor.start())
        .limit(1)
        .flatMap(
            extent ->
                symbols.stream()
                    .filter(
                        each ->
                            each.kind() == Symbol.Kind.PARAMETER
                                && extent.contains(each.declaration())));
  }

  Optional<Symbol> function(String name) {
    return Optional.ofNullable(functions.get(name));
  }

  /** Of two symbols with one spelling, the one in the inner namespace hides the other. */
  private void declare(Symbol symbol, String namespace) {
    Map<String, Symbol> table =
        switch (symbol.kind()) {
          case FUNCTION -> functions;
          case NAMESPACE, TYPE -> others;
          default -> values;
        };
    String name = symbol.qualifiedName();
    for (int cut = 0;
        name.startsWith(namespace.substring(0, cut));
        cut = namespace.indexOf("::", cut) + 2) {
      table.merge(
          name.substring(cut),
          symbol,
          (old, now) -> old.qualifiedName().length() > now.qualifiedName().length() ? old : now);
      if (cut == namespace.length()) {
        break;
      }
    }
  }

  /** The last function before the cursor, unless its closing brace is before the cursor too. */
  private static Optional<Symbol> functionAround(
      Span cursor, List<Symbol> symbols, List<Lexeme> before) {
    return startingBefore(cursor, symbols, Symbol.Kind.FUNCTION)
        .max(Comparator.comparingInt(each -> each.extent().start()))
        .filter(last -> openBraces(before, last.extent().start()) > 0);
  }

  private static int openBraces(List<Lexeme> lexemes, int from) {
    int depth = 0;
    for (Lexeme lexeme : lexemes) {
      if (lexeme.span().start() >= from) {
        if (lexeme.text().equals("{")) {
          depth++;
        } else if (lexeme.text().equals("}") && --depth == 0) {
          break;
        }
      }
    }
    return depth;
  }

  private static String openNamespace(Span cursor, List<Symbol> symbols) {
    return startingBefore(cursor, symbols, Symbol.Kind.NAMESPACE)
        .filter(each -> each.extent().contains(cursor))
        .reduce((outer, inner) -> inner)
        .map(each -> each.qualifiedName() + "::")
        .orElse("");
  }

  private static Stream<Symbol> startingBefore(
      Span cursor, List<Symbol> symbols, Symbol.Kind kind) {
    return symbols.stream()
        .filter(each -> each.kind() == kind && each.extent().file() == cursor.file())
        .filter(each -> each.extent().start() < cursor.start());
  }
}
