package org.loops.dsl.riscv.isa;

import java.math.BigInteger;
import java.util.Optional;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Form;

/** The kinds of operand of RISC-V. */
public enum RiscvKind implements Form.Kind {
  REGISTER("register"),
  /** The constant 0, in the register that always holds it. */
  ZERO("zero"),
  MEMORY("memory"),
  IMMEDIATE("constant from -2048 to 2047"),
  COUNT("constant from 0 to 31"),
  /** The assembler takes two instructions for most of these. */
  WIDE_IMMEDIATE("constant");

  private final String description;

  RiscvKind(String description) {
    this.description = description;
  }

  @Override
  public Optional<Bank> bank() {
    return this == REGISTER ? Optional.of(Bank.GENERAL) : Optional.empty();
  }

  @Override
  public boolean isMemory() {
    return this == MEMORY;
  }

  @Override
  public boolean holds(BigInteger constant, int bits) {
    return switch (this) {
      case REGISTER, MEMORY -> false;
      case ZERO -> constant.signum() == 0;
      case IMMEDIATE -> Riscv.TARGET.isImmediate(constant.intValue());
      case COUNT -> constant.bitLength() <= 5;
      case WIDE_IMMEDIATE -> true;
    };
  }

  @Override
  public String description() {
    return description;
  }
}
