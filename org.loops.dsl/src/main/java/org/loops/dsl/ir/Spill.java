package org.loops.dsl.ir;

import java.util.Optional;
import org.loops.dsl.diagnostics.Span;

/** The spill clause of a loop: {@code [spill=slot]}, or {@code [spill]} without a slot. */
public record Spill(Optional<Place.Var> slot, Span span) {
  public Spill map(Rewriter rewriter) {
    return new Spill(slot.map(place -> place.map(rewriter)), span);
  }
}
