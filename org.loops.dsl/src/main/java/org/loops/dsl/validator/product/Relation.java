package org.loops.dsl.validator.product;

/** What a location that a loop changes holds at the start of each iteration. Trusted. */
sealed interface Relation {
  /** Anything, of the kind of that value. */
  record Free(HeldValue like) implements Relation {}

  /** Anything in so many low bits, and zeros above them. */
  record Narrow(int bits, int width) implements Relation {}

  /** Its first value, plus the step for each iteration so far. */
  record Counter(long step) implements Relation {}

  /**
   * In so many low bits, what the leader holds, or the opposite of a condition. Above them, up to
   * its width, it holds anything.
   */
  record Copy(Location leader, int bits, int width, boolean negated) implements Relation {}

  /** The constant once the leader, a condition, holds, and its first value until then. */
  record Latch(Location leader, long constant) implements Relation {}
}
