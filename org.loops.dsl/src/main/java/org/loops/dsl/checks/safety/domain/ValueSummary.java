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
      boolean isExact = array.initialised().extents().isEmpty();
      Optional<Contents.Summary> cells =
          isExact ? array.contents().summary(facts) : Optional.empty();
      return cells.map(each -> new OfArray(array.initialised(), each, array.placement()));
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
