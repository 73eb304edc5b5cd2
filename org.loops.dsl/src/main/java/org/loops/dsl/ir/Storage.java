package org.loops.dsl.ir;

import java.util.Locale;

/** Where a variable lives. */
public enum Storage {
  REG,
  STACK,
  INLINE,
  GLOBAL,
  REG_PTR,
  STACK_PTR;

  public boolean isPointer() {
    return this == REG_PTR || this == STACK_PTR;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
