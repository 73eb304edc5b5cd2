package org.loops.dsl.ide.lsp.views;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.SemanticTokens;
import org.eclipse.lsp4j.SemanticTokensLegend;
import org.loops.dsl.checks.secrets.Secrecy;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.context.Symbol;
import org.loops.dsl.frontend.context.SymbolIndex;
import org.loops.dsl.ide.lsp.text.Positions;
import org.loops.dsl.ide.lsp.workspace.CheckedFile;
import org.loops.dsl.ide.lsp.workspace.SecretsView;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Variable;

/** Semantic tokens: what each name means and, for a variable, where it lives and its secrecy. */
public final class Highlighting {
  private static final List<String> TYPES =
      List.of("namespace", "type", "function", "parameter", "variable", "macro");
  private static final List<String> MODIFIERS =
      List.of(
          "declaration",
          "readonly",
          "static",
          "register",
          "stack",
          "inline",
          "secret",
          "transient");

  private record Colour(Span span, String type, List<String> modifiers) {}

  private Highlighting() {}

  public static SemanticTokensLegend legend() {
    return new SemanticTokensLegend(TYPES, MODIFIERS);
  }

  public static SemanticTokens of(CheckedFile file) {
    SortedMap<Integer, Colour> colours = new TreeMap<>();
    file.occurrences()
        .forEach(
            each -> colours.putIfAbsent(each.span().start(), colour(each, file.build().secrets())));
    for (SymbolIndex.IntrinsicUse use : file.build().symbols().intrinsics()) {
      if (use.span().file() == file.file()) {
        colours.put(use.span().start(), new Colour(use.span(), "macro", List.of()));
      }
    }
    List<Integer> data = new ArrayList<>();
    Position last = new Position(0, 0);
    for (Colour colour : colours.values()) {
      Position start = Positions.position(file.file(), colour.span().start());
      int lines = start.getLine() - last.getLine();
      data.add(lines);
      data.add(start.getCharacter() - (lines == 0 ? last.getCharacter() : 0));
      data.add(colour.span().end() - colour.span().start());
      data.add(TYPES.indexOf(colour.type()));
      data.add(colour.modifiers().stream().mapToInt(each -> 1 << MODIFIERS.indexOf(each)).sum());
      last = start;
    }
    return new SemanticTokens(data);
  }

  private static Colour colour(SymbolIndex.Occurrence occurrence, SecretsView secrets) {
    Symbol symbol = occurrence.symbol();
    Set<String> modifiers = new HashSet<>();
    if (occurrence.isDeclaration()) {
      modifiers.add("declaration");
    }
    if (symbol.kind() == Symbol.Kind.PARAM
        || symbol.kind() == Symbol.Kind.GLOBAL
        || symbol.variable().filter(Variable::isConstant).isPresent()) {
      modifiers.add("readonly");
    }
    symbol.variable().ifPresent(variable -> modifiers.add(home(variable.storage())));
    secrets
        .secrecyOf(occurrence)
        .filter(each -> each != Secrecy.PUBLIC)
        .ifPresent(each -> modifiers.add(each.toString()));
    String type =
        switch (symbol.kind()) {
          case NAMESPACE -> "namespace";
          case TYPE -> "type";
          case FUNCTION -> "function";
          case PARAMETER -> "parameter";
          case PARAM, GLOBAL, VARIABLE -> "variable";
        };
    return new Colour(occurrence.span(), type, List.copyOf(modifiers));
  }

  private static String home(Storage storage) {
    return switch (storage) {
      case REG, REG_PTR -> "register";
      case STACK, STACK_PTR -> "stack";
      case INLINE -> "inline";
      case GLOBAL -> "static";
    };
  }
}
