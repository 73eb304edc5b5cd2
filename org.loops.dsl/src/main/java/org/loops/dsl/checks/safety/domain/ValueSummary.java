package org.loops.dsl.checks.safety.domain;

import java.util.Optional;

/**
 * A value without its unknowns. Calls whose arguments have equal summaries do the same, so one
 * analysis serves them all.
 */
public sealed interface ValueSummary {
  /** A value of which just this is known. */
  AbstractValue instance(Unknowns unknowns);

  /** Whether it says all that was known of the value. A range loses the relations. */
  default boolean isLossless() {
    return !(this instanceof Among);
  }

  static Optional<ValueSummary> of(AbstractValue value, Facts facts) {
    if (value instanceof AbstractArray array) {
      return array.initialised().extents().isEmpty()
          ? array
              .contents()
              .summary(facts)
              .map(cells -> new OfArray(array.initialised(), cells, array.placement()))
          : Optional.empty();
    }
    if (value instanceof LinearForm form) {
      return Optional.of(form.isConstant() ? new Exactly(form) : new Among(facts.range(form)));
    }
    return value instanceof Formula.Known ? Optional.of(new Exactly(value)) : Optional.empty();
  }

  /** A constant. */
  record Exactly(AbstractValue value) implements ValueSummary {
    @Override
    public AbstractValue instance(Unknowns unknowns) {
      return value;
    }
  }

  /** Some number of a range. */
  record Among(Interval range) implements ValueSummary {
    @Override
    public AbstractValue instance(Unknowns unknowns) {
      return unknowns.data(range);
    }
  }

  /** An array of constants and data. */
  record OfArray(Initialised initialised, Contents.Summary cells, Placement placement)
      implements ValueSummary {
    @Override
    public AbstractValue instance(Unknowns unknowns) {
      return new AbstractArray(initialised, cells.instance(), placement);
    }
  }
}
