package org.loops.dsl.arm.isa;

import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Register;
import org.loops.dsl.machine.Operand;

/** The registers in the order of their encoding. The program counter is no operand of any row. */
public enum ArmRegister implements Register {
  R0,
  R1,
  R2,
  R3,
  R4,
  R5,
  R6,
  R7,
  R8,
  R9,
  R10,
  R11,
  R12,
  SP,
  LR;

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

  /** Whether it is one of the eight registers that most encodings of 16 bits can name. */
  public static boolean isLow(Operand operand) {
    return operand instanceof Operand.Physical physical
        && physical.register().number() <= R7.number();
  }
}
