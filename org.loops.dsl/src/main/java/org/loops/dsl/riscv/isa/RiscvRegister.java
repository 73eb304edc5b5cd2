package org.loops.dsl.riscv.isa;

import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Register;
import org.loops.dsl.machine.Operand;

/** The registers in the order of their encoding, under their names in the calling convention. */
public enum RiscvRegister implements Register {
  ZERO,
  RA,
  SP,
  GP,
  TP,
  T0,
  T1,
  T2,
  S0,
  S1,
  A0,
  A1,
  A2,
  A3,
  A4,
  A5,
  A6,
  A7,
  S2,
  S3,
  S4,
  S5,
  S6,
  S7,
  S8,
  S9,
  S10,
  S11,
  T3,
  T4,
  T5,
  T6;

  @Override
  @SuppressWarnings("EnumOrdinal") // The ordinal is the encoding.
  public int number() {
    return ordinal();
  }

  @Override
  public Bank bank() {
    return Bank.GENERAL;
  }

  public Operand operand() {
    return new Operand.Physical(this);
  }
}
