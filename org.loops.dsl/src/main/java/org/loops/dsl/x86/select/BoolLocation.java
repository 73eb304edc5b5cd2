package org.loops.dsl.x86.select;

import org.loops.dsl.arch.Condition;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.x86.isa.X86Condition;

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
        switch (flag.role()) {
          case OVERFLOW -> X86Condition.O;
          case CARRY -> X86Condition.B;
          case SIGN -> X86Condition.S;
          case PARITY -> X86Condition.P;
          case ZERO -> X86Condition.E;
        });
  }
}
