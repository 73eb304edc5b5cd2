package org.loops.dsl.arch;

import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One encoding family of an instruction: what may stand at each operand position. At most one
 * operand is ever in memory.
 *
 * @param fixedRegisters by position, the only register that an operand can be, where it has no
 *     choice
 */
public record Form(List<Set<Kind>> operands, Map<Integer, Register> fixedRegisters) {
  /** One thing that an operand can be: a register of some bank, memory, or an immediate. */
  public interface Kind {
    /** Empty unless it is a register. */
    Optional<Bank> bank();

    boolean isMemory();

    /** Whether it can encode a constant, given as the bits of a port of that width. */
    boolean holds(BigInteger constant, int bits);

    /** What a message calls it, such as "8-bit constant". */
    String description();

    default boolean isImmediate() {
      return !isMemory() && bank().isEmpty();
    }

    default boolean isRegisterOf(Bank bank) {
      return bank().orElse(null) == bank;
    }
  }
}
