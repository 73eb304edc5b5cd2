package org.loops.dsl.arch;

import java.util.Comparator;

/** The five flags that Jasmin knows, in the order in which intrinsics return them. */
public enum Flag {
  OF,
  CF,
  SF,
  PF,
  ZF;

  public static final Comparator<Flag> IN_ORDER = Comparator.comparingInt(Flag::number);

  /** What a flag says of a result. */
  public enum Role {
    OVERFLOW,
    CARRY,
    SIGN,
    PARITY,
    ZERO
  }

  public Role role() {
    return Role.values()[number()];
  }

  /** Its place in {@link Target#flags}. */
  @SuppressWarnings("EnumOrdinal")
  public int number() {
    return ordinal();
  }
}
