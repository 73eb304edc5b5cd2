package org.loops.dsl.arm.isa;

import org.loops.dsl.arch.Flag;

/** The four flags, in the order in which intrinsics return them. */
public enum ArmFlag implements Flag {
  NF(Role.SIGN),
  ZF(Role.ZERO),
  CF(Role.CARRY),
  VF(Role.OVERFLOW);

  private final Role role;

  ArmFlag(Role role) {
    this.role = role;
  }

  @Override
  public Role role() {
    return role;
  }

  @Override
  public boolean isClearOnBorrow() {
    return this == CF;
  }

  @Override
  @SuppressWarnings("EnumOrdinal") // The constants stand in the order that the number promises.
  public int number() {
    return ordinal();
  }
}
