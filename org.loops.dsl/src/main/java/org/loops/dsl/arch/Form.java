package org.loops.dsl.arch;

import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One encoding family of an instruction: what may stand at each operand position. At most one
 * operand is ever in memory.
 *
 * @param fixedRegisters by position, the only register that an operand can be, where it has no
 *     choice
 */
public record Form(List<Set<Kind>> operands, Map<Integer, Register> fixedRegisters) {
  /** What an operand can be. */
  public enum Kind {
    GENERAL,
    VECTOR,
    MMX,
    MEMORY,
    /** Any value of the port's width, up to 32 bits; a wider port takes them sign-extended. */
    IMMEDIATE,
    /** A value from 0 to 255 at a wider port: a bit index or the count of a vector shift. */
    BYTE_IMMEDIATE,
    /** Any 64-bit value. */
    WIDE_IMMEDIATE,
    /** The count register, spelled as an operand. */
    CL,
    /** XMM0 alone, spelled as an operand. */
    XMM0;

    public static Kind of(Bank bank) {
      return switch (bank) {
        case GENERAL -> GENERAL;
        case VECTOR -> VECTOR;
        case MMX -> MMX;
      };
    }

    public Optional<Bank> bank() {
      return Stream.of(Bank.values()).filter(this::isRegisterOf).findFirst();
    }

    public boolean isMemory() {
      return this == MEMORY;
    }

    public boolean isImmediate() {
      return !isMemory() && bank().isEmpty();
    }

    public String description() {
      return switch (this) {
        case MEMORY -> "memory";
        case IMMEDIATE, WIDE_IMMEDIATE -> "constant";
        case BYTE_IMMEDIATE -> "8-bit constant";
        default -> bank().orElseThrow().description();
      };
    }

    public boolean isRegisterOf(Bank bank) {
      return this == of(bank)
          || (this == CL && bank == Bank.GENERAL)
          || (this == XMM0 && bank == Bank.VECTOR);
    }

    /** Whether this kind can encode a constant, given as the bits of a port of that width. */
    public boolean holds(BigInteger constant, int bits) {
      return switch (this) {
        case IMMEDIATE -> bits <= 32 || constant.longValue() == constant.intValue();
        case BYTE_IMMEDIATE -> constant.signum() >= 0 && constant.bitLength() <= 8;
        case WIDE_IMMEDIATE -> true;
        default -> false;
      };
    }
  }
}
