package org.loops.dsl.x86.isa;

import org.loops.dsl.arch.Flag;

/** The five flags that Jasmin knows, in the order in which intrinsics return them. */
public enum X86Flag implements Flag {
  OF(Role.OVERFLOW),
  CF(Role.CARRY),
  SF(Role.SIGN),
  PF(Role.PARITY),
  ZF(Role.ZERO);

  private final Role role;

  X86Flag(Role role) {
    this.role = role;
  }

  @Override
  public Role role() {
    return role;
  }

  @Override
  @SuppressWarnings("EnumOrdinal") // The constants stand in the order that the number promises.
  public int number() {
    return ordinal();
  }
}
