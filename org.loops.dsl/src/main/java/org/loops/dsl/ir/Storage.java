package org.loops.dsl.ir;

/** Where a variable lives. */
public enum Storage {
  REG("reg"),
  STACK("stack"),
  INLINE("inline"),
  GLOBAL("global"),
  REG_PTR("reg ptr"),
  STACK_PTR("stack ptr");

  private final String spelling;

  Storage(String spelling) {
    this.spelling = spelling;
  }

  public boolean isPointer() {
    return this == REG_PTR || this == STACK_PTR;
  }

  @Override
  public String toString() {
    return spelling;
  }
}
