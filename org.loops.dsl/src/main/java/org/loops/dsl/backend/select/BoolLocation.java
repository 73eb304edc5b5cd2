package org.loops.dsl.backend.select;

import org.loops.dsl.arch.Condition;

/** Where a bool is: settled at compile time, or in the flags. */
public sealed interface BoolLocation {
  BoolLocation negated();

  /** Settled at compile time. */
  record Known(boolean value) implements BoolLocation {
    @Override
    public BoolLocation negated() {
      return new Known(!value);
    }
  }

  /** True exactly when the flags meet the condition. */
  record Tested(Condition condition) implements BoolLocation {
    @Override
    public BoolLocation negated() {
      return new Tested(condition.negated());
    }
  }
}
