package org.loops.dsl.frontend.context;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;

/** What each name in a program means, for the editor. It also covers code that has errors. */
public final class SymbolIndex {
  /** A declaration or a use. In {@code A::f}, {@code A} and {@code f} are one each. */
  public record Occurrence(Span span, Symbol symbol) {
    public boolean isDeclaration() {
      return span.equals(symbol.declaration());
    }
  }

  /** The string of a {@code require}, and the file that it stands for. */
  public record Link(Span span, SourceFile target) {}

  /** The name after a {@code #}, and the row of the instruction table that it stands for. */
  public record IntrinsicUse(Span span, Instruction instruction) {}

  private final List<Symbol> symbols = new ArrayList<>();
  private final List<Occurrence> occurrences = new ArrayList<>();
  private final List<Link> links = new ArrayList<>();
  private final List<IntrinsicUse> intrinsics = new ArrayList<>();

  /** In the order of the walk. */
  public List<Symbol> symbols() {
    return Collections.unmodifiableList(symbols);
  }

  /** In the order of the walk. One place can occur more than once. */
  public List<Occurrence> occurrences() {
    return Collections.unmodifiableList(occurrences);
  }

  public List<Link> links() {
    return Collections.unmodifiableList(links);
  }

  public List<IntrinsicUse> intrinsics() {
    return Collections.unmodifiableList(intrinsics);
  }

  /** What the name at an offset means: one symbol for each meaning that the walk gave it. */
  public List<Symbol> at(SourceFile file, int offset) {
    Span point = new Span(file, offset, offset);
    return occurrences.stream()
        .filter(each -> each.span().contains(point))
        .map(Occurrence::symbol)
        .distinct()
        .toList();
  }

  /** Every place that names the symbol's declaration, that declaration included. */
  public List<Span> occurrencesOf(Symbol symbol) {
    return occurrences.stream()
        .filter(each -> each.symbol().declaration().equals(symbol.declaration()))
        .map(Occurrence::span)
        .distinct()
        .toList();
  }

  /** The local variables that can be named at an offset, without those that others hide. */
  public List<Symbol> localsAt(SourceFile file, int offset) {
    Span point = new Span(file, offset, offset);
    Map<String, Symbol> visible = new LinkedHashMap<>();
    for (Symbol symbol : symbols) {
      if (symbol.scope().filter(scope -> scope.contains(point)).isPresent()) {
        visible.put(symbol.name(), symbol);
      }
    }
    return List.copyOf(visible.values());
  }

  public void declare(Symbol symbol) {
    symbols.add(symbol);
    use(symbol.declaration(), symbol);
  }

  public void use(Span span, Symbol symbol) {
    occurrences.add(new Occurrence(span, symbol));
  }

  /**
   * Takes the names in these places from a reading in isolation, as of a contract. That may have
   * been of a copy of the file, and had symbols of its own for known declarations.
   */
  public void adopt(SymbolIndex other, List<Span> places) {
    SourceFile file = places.get(0).file();
    occurrences.removeIf(each -> places.stream().anyMatch(place -> place.contains(each.span())));
    symbols.addAll(other.symbols);
    for (Occurrence each : other.occurrences) {
      Symbol known =
          Lists.reverse(symbols).stream()
              .filter(symbol -> symbol.declaration().equals(each.symbol().declaration()))
              .findFirst()
              .orElse(each.symbol());
      use(new Span(file, each.span().start(), each.span().end()), known);
    }
  }

  public void link(Span span, SourceFile target) {
    links.add(new Link(span, target));
  }

  public void intrinsic(Span span, Instruction instruction) {
    intrinsics.add(new IntrinsicUse(span, instruction));
  }
}
