package org.loops.dsl.x86.isa;

import java.math.BigInteger;
import java.util.Optional;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Form;

/** The kinds of operand of x86-64. */
public enum X86Kind implements Form.Kind {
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

  @Override
  public Optional<Bank> bank() {
    return switch (this) {
      case GENERAL, CL -> Optional.of(Bank.GENERAL);
      case VECTOR, XMM0 -> Optional.of(Bank.VECTOR);
      case MMX -> Optional.of(Bank.MMX);
      case MEMORY, IMMEDIATE, BYTE_IMMEDIATE, WIDE_IMMEDIATE -> Optional.empty();
    };
  }

  @Override
  public boolean isMemory() {
    return this == MEMORY;
  }

  @Override
  public boolean holds(BigInteger constant, int bits) {
    return switch (this) {
      case IMMEDIATE -> bits <= 32 || constant.longValue() == constant.intValue();
      case BYTE_IMMEDIATE -> constant.signum() >= 0 && constant.bitLength() <= 8;
      default -> this == WIDE_IMMEDIATE;
    };
  }

  @Override
  public String description() {
    String constant = this == BYTE_IMMEDIATE ? "8-bit constant" : "constant";
    return bank().map(Bank::description).orElse(isMemory() ? "memory" : constant);
  }
}
