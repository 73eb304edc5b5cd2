package org.loops.dsl.x86.select;

import org.loops.dsl.arch.Condition;
import org.loops.dsl.arch.Flag;

/** Where a bool is: settled at compile time, or in the flags. */
sealed interface BoolLocation {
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

  static Tested inFlag(Flag flag) {
    return new Tested(
        switch (flag) {
          case OF -> Condition.O;
          case CF -> Condition.B;
          case SF -> Condition.S;
          case PF -> Condition.P;
          case ZF -> Condition.E;
        });
  }
}
