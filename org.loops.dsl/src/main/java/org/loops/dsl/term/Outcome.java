package org.loops.dsl.term;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;

/** What an instruction gives, unless the condition of one of its traps holds. */
public record Outcome(List<Result> results, List<Trap> traps) {
  /** A value that counts only where {@code defined} holds. Elsewhere the result may be anything. */
  public record Result(Term value, Term defined) {
    /** Where the inputs are constants: the value, unless it is undefined. */
    public Optional<BigInteger> known() {
      return defined.is(1) ? Optional.of(value.value()) : Optional.empty();
    }
  }

  /** Why an instruction may stop the program, in the order in which the processor looks. */
  public record Trap(Cause cause, Term condition) {}

  /** The kinds of trap. */
  public enum Cause {
    DIVISION_BY_ZERO,
    QUOTIENT_OVERFLOW
  }

  /** The first trap that is sure to happen. */
  public Optional<Cause> trap() {
    return traps.stream().filter(trap -> trap.condition().is(1)).map(Trap::cause).findFirst();
  }
}
