package org.loops.dsl.ide.lsp.edits;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.context.SymbolIndex;
import org.loops.dsl.ide.lsp.workspace.Build;
import org.loops.dsl.ide.lsp.workspace.NestedStatement;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.IterationSpace;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Variable;

/**
 * The fix for a register array with a run-time index. The compiler finds that error after lowering,
 * when the loops that could be unrolled are gone.
 */
final class UnrollFix {
  private UnrollFix() {}

  static Optional<Fix> of(Diagnostic error, Build build) {
    return error.code() == Code.REGISTER_ARRAY_INDEX
        ? unroll(error.span(), build)
        : Optional.empty();
  }

  /** Unrolls each loop that the index depends on, if the index then is a constant. */
  private static Optional<Fix> unroll(Span access, Build build) {
    Set<Variable> needed = new HashSet<>();
    for (SymbolIndex.Occurrence name : build.symbols().occurrences()) {
      if (access.contains(name.span()) && name.span().start() > access.start()) {
        name.symbol().variable().ifPresent(needed::add);
      }
    }
    List<Fix.Edit> edits = new ArrayList<>();
    List<Fix.Annotating> annotations = new ArrayList<>();
    var statement =
        NestedStatement.innermost(NestedStatement.in(build.program(), access.file()), access);
    for (NestedStatement each : statement.stream().flatMap(NestedStatement::outwards).toList()) {
      if (each.statement() instanceof ForLoop loop
          && needed.removeAll(counters(loop.space()))
          && !loop.isUnrolled()) {
        if (each.quantified().isPresent()) {
          return Optional.empty();
        }
        annotations.add(new Fix.Annotating(each.span(), "#[inline]"));
        loop.spill().ifPresent(spill -> edits.add(new Fix.Edit(spill.span(), "")));
        Stream.of(loop.space().low().value(), loop.space().high().value(), loop.space().step())
            .forEach(end -> end.forEachVariable(needed::add));
      }
    }
    boolean known =
        needed.stream()
            .allMatch(each -> each.storage() == Storage.INLINE || each.storage() == Storage.GLOBAL);
    return known && !annotations.isEmpty()
        ? Optional.of(new Fix("Unroll with `#[inline]`", edits, annotations))
        : Optional.empty();
  }

  /** The variables that are constants in each copy of the unrolled loop. */
  private static List<Variable> counters(IterationSpace space) {
    return Stream.concat(space.index().stream(), space.positionVariable().stream())
        .map(Place.Var::variable)
        .toList();
  }
}
