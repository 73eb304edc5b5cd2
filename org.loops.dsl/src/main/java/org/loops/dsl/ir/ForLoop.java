package org.loops.dsl.ir;

import java.util.List;
import java.util.Optional;
import org.loops.dsl.diagnostics.Span;

/**
 * A {@code for} of any form. All that a pass needs to know of its head is in its {@link
 * IterationSpace}, so only the printer and the interpreter tell the forms apart.
 */
public sealed interface ForLoop extends Statement permits Statement.For, CountedLoop, ForEach {
  /** The spill clause of a loop: {@code [spill=slot]}, or {@code [spill]} without a slot. */
  record Spill(Optional<Place.Var> slot, Span span) {
    public Spill map(Rewriter rewriter) {
      return new Spill(slot.map(place -> place.map(rewriter)), span);
    }
  }

  IterationSpace space();

  /** Whether it leaves one copy of its body for each iteration. */
  boolean isUnrolled();

  /** The clause that frees the register of the position during the body. */
  Optional<Spill> spill();

  List<Statement> body();

  @Override
  ForLoop withSite(Site newSite);

  default ForLoop withBody(List<Statement> newBody) {
    return (ForLoop) withBlocks(body -> newBody);
  }

  @Override
  default List<List<Statement>> blocks() {
    return List.of(body());
  }
}
