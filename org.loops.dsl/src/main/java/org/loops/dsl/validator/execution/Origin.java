package org.loops.dsl.validator.execution;

import java.util.Optional;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Site;

/**
 * What a step of a side was made from: a statement of the source, a line of assembly, or both.
 * Trusted.
 */
public record Origin(Optional<Site> statement, Optional<Span> instruction) {
  public static Origin of(Site statement) {
    return new Origin(Optional.of(statement), Optional.empty());
  }

  /** This origin, with what it lacks from the other. */
  public Origin or(Origin other) {
    return new Origin(statement.or(() -> other.statement), instruction.or(() -> other.instruction));
  }
}
