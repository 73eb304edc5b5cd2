package org.loops.dsl.frontend.loops;

import java.util.List;
import java.util.Optional;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.context.Context;
import org.loops.dsl.frontend.context.Wording;
import org.loops.dsl.frontend.expressions.PlaceReader;
import org.loops.dsl.ir.CountedLoop;
import org.loops.dsl.ir.Domain;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForEach;
import org.loops.dsl.ir.ForLoop.Spill;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.syntax.ast.CountedStep;
import org.loops.dsl.syntax.ast.DomainSyntax;
import org.loops.dsl.syntax.ast.RangeDomain;
import org.loops.dsl.syntax.ast.SpillClause;

/** What is between a {@code for} and its body. Each method gives the loop with an empty body. */
public record LoopHeads(
    Context context, PlaceReader placeReader, LoopBounds bounds, DomainReader domains) {

  CountedLoop counted(CountedStep step, LoopVariables variables, Site site) {
    Place.Var counter = variables.counter("the counter of a loop");
    boolean unrolled = site.has(KnownAnnotation.INLINE) || counter.type() instanceof Type.Int;
    Expr start = bounds.end("start", step.getStart(), counter, unrolled);
    Expr bound = bounds.end("bound", step.getBound(), counter, unrolled);
    Expr stride = step.getStep() == null ? Expr.integer(1) : bounds.step(step.getStep(), counter);
    Optional<Spill> spill = spill(step.getSpill(), counter.variable(), unrolled);
    CountedLoop loop =
        new CountedLoop(counter, start, bound, stride, step.isDown(), spill, List.of(), site);
    if (counter.type() instanceof Type.Word) {
      bounds.requireInvariant("the bound", bound, loop.targets());
    }
    return loop;
  }

  private Optional<Spill> spill(SpillClause clause, Variable position, boolean unrolled) {
    return clause == null
        ? Optional.empty()
        : context.attempt(() -> checked(clause, position, unrolled));
  }

  private Spill checked(SpillClause clause, Variable position, boolean unrolled) {
    Optional<Place.Var> slot =
        Optional.ofNullable(clause.getSlot()).map(placeReader::writableVariable);
    Span span = context.span(clause);
    if (unrolled || position.storage() != Storage.REG) {
      String reason =
          unrolled
              ? "this loop is unrolled, so it has no counter to spill"
              : "`%s` is on the stack already".formatted(position);
      throw new Refusal(Code.BAD_SPILL_CLAUSE, span, reason)
          .cure("remove the clause")
          .fix(Fix.replace("Remove the clause", span, ""));
    }
    slot.ifPresent(place -> checkSlot(place, (Type.Word) position.type()));
    return new Spill(slot, span);
  }

  private static void checkSlot(Place.Var slot, Type.Word type) {
    Variable variable = slot.variable();
    boolean fitsMmx = type.bits() >= Integer.SIZE;
    boolean offRegisters =
        variable.storage() == Storage.STACK
            || (fitsMmx && variable.storage() == Storage.REG && variable.isMmx());
    if (!offRegisters || !variable.type().equals(type)) {
      String message =
          "the slot of this loop must be a `stack %s`%s"
              .formatted(type, fitsMmx ? " or an `#[mmx] reg %s`".formatted(type) : "");
      throw new Refusal(Code.BAD_SPILL_CLAUSE, slot.span(), message)
          .label(variable.declaration(), Wording.declaredAs(variable))
          .cure("with `[spill]` the compiler makes the slot");
    }
  }

  /** For a for-each or a quantified loop. Without a spill clause, that is null. */
  ForEach each(LoopVariables variables, DomainSyntax written, SpillClause clause, Site site) {
    Optional<Place.Var> index = variables.index();
    Place.Var element =
        DomainReader.unreversed(written) instanceof RangeDomain
            ? variables.counter("the element of a range")
            : variables.element();
    if (index.isPresent() && index.get().variable().name().equals(element.variable().name())) {
      String message =
          "`%s` cannot be both the index and the element".formatted(element.variable());
      throw context.refusal(Code.DUPLICATE_NAME, variables.last(), message);
    }
    Domain domain = domains.read(written, element, site.has(KnownAnnotation.INLINE));
    boolean reversed = domains.isReversed(written);
    ForEach bare = new ForEach(index, element, domain, reversed, Optional.empty(), List.of(), site);
    Place.Var hidden = site.variable("the position", context.pointer, Storage.REG);
    Variable position = bare.space().positionVariable().orElse(hidden).variable();
    Optional<Spill> spill = spill(clause, position, bare.isUnrolled());
    ForEach loop = new ForEach(index, element, domain, reversed, spill, List.of(), site);
    if (loop.effects().writes().size() < loop.targets().size()) {
      throw context.refusal(
          Code.BAD_SPILL_CLAUSE, clause, "the slot cannot be the index or the element of its loop");
    }
    requireInvariant(loop, loop.targets());
    return loop;
  }

  private void requireInvariant(ForEach loop, List<Place> written) {
    if (loop.domain() instanceof Domain.Range range) {
      bounds.requireInvariant("the " + loop.space().high().role(), range.high(), written);
      if (loop.reversed()) {
        bounds.requireInvariant("the first value", range.low(), written);
      }
    } else if (loop.domain() instanceof Domain.Words words) {
      bounds.requireInvariant("the start", words.first().operands().get(0), written);
      bounds.requireInvariant("the length", words.count(), written);
    } else if (loop.domain() instanceof Domain.Cells cells
        && cells.array() instanceof Place.Slice slice) {
      bounds.requireInvariant("the slice", slice.index(), written);
    }
  }
}
