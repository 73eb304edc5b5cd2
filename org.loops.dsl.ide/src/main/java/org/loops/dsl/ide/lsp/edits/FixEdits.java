package org.loops.dsl.ide.lsp.edits;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.driver.Driver;
import org.loops.dsl.frontend.Analysis;
import org.loops.dsl.frontend.context.Symbol;
import org.loops.dsl.frontend.context.SymbolIndex;
import org.loops.dsl.ide.lsp.text.ParseCache;
import org.loops.dsl.ide.lsp.workspace.NestedStatement;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.syntax.SourceParser;
import org.loops.dsl.syntax.SyntaxTree;
import org.loops.dsl.syntax.ast.IfStep;
import org.loops.dsl.syntax.ast.SpillClause;
import org.loops.dsl.syntax.ast.Step;

/**
 * Turns the fixes of one program into plain edits. It holds back those that could change a result
 * and yet compile, since no trial would tell.
 *
 * @param trees gives the tree of a span's file
 */
public record FixEdits(Analysis source, Function<Span, SyntaxTree> trees) {
  /** For a caller that has kept no trees. */
  public static FixEdits parsingAgain(Analysis source) {
    Map<SourceFile, SyntaxTree> trees = new HashMap<>();
    return new FixEdits(
        source,
        span ->
            trees.computeIfAbsent(
                span.file(),
                file -> Driver.onDeepStack(() -> SourceParser.parse(file, new Reporter()))));
  }

  /** Nothing if an annotation has no place, or if a result would change without an error. */
  public Optional<Fix> of(Fix fix) {
    List<Fix.Edit> edits = new ArrayList<>(fix.edits());
    for (Fix.Annotating each : fix.annotations()) {
      Optional<Span> start = startOfStatement(each.within());
      if (start.isEmpty()) {
        return Optional.empty();
      }
      edits.add(new Fix.Edit(start.get(), each.annotation() + " "));
    }
    edits.sort(Fix.Edit.IN_ORDER);
    return changesSilently(fix) ? Optional.empty() : Optional.of(new Fix(fix.title(), edits));
  }

  /** An {@code else if} takes no annotation. */
  private Optional<Span> startOfStatement(Span within) {
    SyntaxTree tree = trees.apply(within);
    return ParseCache.nodesNear(within, Step.class, tree)
        .filter(step -> tree.span(step).contains(within))
        .reduce((outer, inner) -> inner)
        .filter(step -> !(step.eContainer() instanceof IfStep))
        .map(step -> new Span(tree.file(), tree.span(step).start(), tree.span(step).start()));
  }

  private boolean changesSilently(Fix fix) {
    return fix.edits().stream().anyMatch(edit -> removesSlotInUse(edit.span()))
        || fix.annotations().stream()
            .filter(
                each -> each.annotation().equals("#[%s]".formatted(KnownAnnotation.CONSTANT_TIME)))
            .anyMatch(each -> laterIterationsShow(each.within()));
  }

  /** {@code [spill=slot]} writes the slot, and the program may read it in the loop or after it. */
  private boolean removesSlotInUse(Span removed) {
    SyntaxTree tree = trees.apply(removed);
    List<Span> slots =
        ParseCache.nodesNear(removed, SpillClause.class, tree)
            .filter(clause -> clause.getSlot() != null)
            .map(clause -> tree.span(clause.getSlot()))
            .toList();
    return slots.stream()
        .filter(removed::contains)
        .flatMap(slot -> uses(slot))
        .anyMatch(use -> !slots.contains(use));
  }

  /** A loop that no longer stops early runs its statements for the remaining elements too. */
  private boolean laterIterationsShow(Span within) {
    List<NestedStatement> all = NestedStatement.in(source.program(), within.file());
    Optional<Span> statement =
        NestedStatement.innermost(all, within)
            .map(NestedStatement::asking)
            .map(NestedStatement::span);
    return statement.isPresent()
        && all.stream()
            .filter(each -> each.quantified().isEmpty() && isInQuantified(each, statement.get()))
            .anyMatch(each -> showsOutside(each.statement(), statement.get()));
  }

  private static boolean isInQuantified(NestedStatement inner, Span statement) {
    return inner
        .outwards()
        .anyMatch(each -> each.quantified().isPresent() && statement.contains(each.span()));
  }

  private boolean showsOutside(Statement inner, Span statement) {
    return inner.effects().clobbersMemory()
        || inner.targets().stream()
            .filter(target -> !(target instanceof Place.Discard))
            .anyMatch(
                target ->
                    !(target instanceof Place.Var)
                        || !uses(target.span()).allMatch(statement::contains));
  }

  /** The uses of the variable that is named there. A declaration counts if it gives a value. */
  private Stream<Span> uses(Span name) {
    SymbolIndex symbols = source.symbols();
    return symbols.at(name.file(), name.start()).stream()
        .flatMap(
            variable ->
                symbols.occurrencesOf(variable).stream()
                    .filter(
                        use ->
                            variable.kind() == Symbol.Kind.PARAMETER
                                || !use.equals(variable.extent())));
  }
}
