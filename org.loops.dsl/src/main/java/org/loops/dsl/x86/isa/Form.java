package org.loops.dsl.x86.isa;

import java.util.List;
import java.util.Set;

/**
 * One encoding family of an instruction: what may stand at each operand position. At most one
 * operand is ever in memory.
 */
public record Form(List<Set<Kind>> operands) {
  /** What an operand can be. */
  public enum Kind {
    GENERAL,
    VECTOR,
    MMX,
    MEMORY,
    /** Any value of the port's width, up to 32 bits; a wider port takes them sign-extended. */
    IMMEDIATE,
    /** Any 64-bit value. */
    WIDE_IMMEDIATE,
    /** The count register, spelled as an operand. */
    CL,
    /** XMM0 alone, spelled as an operand. */
    XMM0
  }
}
