package org.loops.dsl.ide.lsp.edits;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.context.Symbol;
import org.loops.dsl.frontend.context.SymbolIndex;
import org.loops.dsl.ide.lsp.text.ParseCache;
import org.loops.dsl.ide.lsp.workspace.Build;
import org.loops.dsl.ide.lsp.workspace.NestedStatement;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.syntax.SyntaxTree;
import org.loops.dsl.syntax.ast.SpillClause;

/** The ways in which a fix could change a result and yet compile, so that no trial would tell. */
final class SilentChanges {
  private SilentChanges() {}

  static boolean areMadeBy(Fix fix, Build build) {
    return fix.edits().stream().anyMatch(edit -> removesSlotInUse(edit.span(), build))
        || fix.annotations().stream()
            .filter(
                each -> each.annotation().equals("#[%s]".formatted(KnownAnnotation.CONSTANT_TIME)))
            .anyMatch(each -> laterIterationsShow(each.within(), build));
  }

  /** {@code [spill=slot]} writes the slot, and the program may read it in the loop or after it. */
  private static boolean removesSlotInUse(Span removed, Build build) {
    SyntaxTree tree = build.treeOf(removed);
    List<Span> slots =
        ParseCache.nodesNear(removed, SpillClause.class, tree)
            .filter(clause -> clause.getSlot() != null)
            .map(clause -> tree.span(clause.getSlot()))
            .toList();
    return slots.stream()
        .filter(removed::contains)
        .flatMap(slot -> uses(slot, build))
        .anyMatch(use -> !slots.contains(use));
  }

  /** A loop that no longer stops early runs its statements for the remaining elements too. */
  private static boolean laterIterationsShow(Span within, Build build) {
    List<NestedStatement> all = NestedStatement.in(build.program(), within.file());
    Optional<Span> statement =
        NestedStatement.innermost(all, within)
            .map(NestedStatement::asking)
            .map(NestedStatement::span);
    return statement.isPresent()
        && all.stream()
            .filter(each -> each.quantified().isEmpty() && isInQuantified(each, statement.get()))
            .anyMatch(each -> showsOutside(each.statement(), statement.get(), build));
  }

  private static boolean isInQuantified(NestedStatement inner, Span statement) {
    return inner
        .outwards()
        .anyMatch(each -> each.quantified().isPresent() && statement.contains(each.span()));
  }

  private static boolean showsOutside(Statement inner, Span statement, Build build) {
    return inner.effects().clobbersMemory()
        || inner.targets().stream()
            .filter(target -> !(target instanceof Place.Discard))
            .anyMatch(
                target ->
                    !(target instanceof Place.Var)
                        || !uses(target.span(), build).allMatch(statement::contains));
  }

  /** The uses of the variable that is named there. A declaration counts if it gives a value. */
  private static Stream<Span> uses(Span name, Build build) {
    SymbolIndex symbols = build.symbols();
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
