package org.loops.dsl.arch;

import java.util.Comparator;

/** One bit of a processor's status, which Jasmin sees as a {@code bool}. */
public interface Flag {
  Comparator<Flag> IN_ORDER = Comparator.comparingInt(Flag::number);

  /** What a flag says of a result. After a subtraction, {@code CARRY} tells whether it borrowed. */
  enum Role {
    OVERFLOW,
    CARRY,
    SIGN,
    PARITY,
    ZERO
  }

  /** In capitals. */
  String name();

  Role role();

  /** Whether it is a carry that a subtraction clears if it borrows, and sets otherwise. */
  default boolean isClearOnBorrow() {
    return false;
  }

  /** Its place in {@link Target#flags}. */
  int number();
}
