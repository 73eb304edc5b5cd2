package org.loops.dsl.validator.product;

/**
 * A place of one side that holds a value, such as a variable, a register or all of memory. Its
 * {@link Side} makes it, and locations are compared by identity.
 */
public final class Location {
  private final Side side;
  private final int number;
  private final Object key;

  Location(Side side, int number, Object key) {
    this.side = side;
    this.number = number;
    this.key = key;
  }

  Side side() {
    return side;
  }

  int number() {
    return number;
  }

  /** What its side calls it. */
  public Object key() {
    return key;
  }

  @Override
  public String toString() {
    return key.toString();
  }
}
