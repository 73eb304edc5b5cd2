package org.loops.dsl.validator.product;

import org.loops.dsl.term.Term;
import org.loops.dsl.validator.execution.HeldValue;
import org.loops.dsl.validator.execution.Location;
import org.loops.dsl.validator.execution.Path;
import org.loops.dsl.validator.execution.PathPair;
import org.loops.dsl.validator.logic.ByteArrays;

/** What a location that a loop changes holds at the start of each iteration. Trusted. */
sealed interface Relation {
  /**
   * Anything, of the kind of that term.
   *
   * @param isTotal whether it has a value in every iteration
   */
  record Free(Term like, int bytes, boolean isTotal) implements Relation {
    /** A guess, from the states on entry and after an iteration. */
    static Free of(Location location, PathPair entry, PathPair back) {
      HeldValue like =
          back.get(location).or(() -> entry.get(location)).orElse(HeldValue.of(Term.FALSE));
      boolean isTotal =
          location.side().isSource()
              || !location.side().tracksDefinedness()
              || ByteArrays.isArray(like.term())
              || (entry.defines(location) && back.defines(location));
      return new Free(like.term(), like.bytes(), isTotal);
    }
  }

  /** Its first value, plus the step for each iteration so far. */
  record Counter(long step) implements Relation {}

  /**
   * In so many low bits, what the leader holds, or the opposite of a condition. Above them, up to
   * its width, it holds anything.
   */
  record Copy(Location leader, int bits, int width, boolean negated) implements Relation {}

  /** A value of the source that follows from the target's state, and is of that kind. */
  record Derived(Free kind, Derivation derivation) implements Relation {}

  /** Gives the value. Parts of it may come from an unknown of its kind. */
  interface Derivation {
    Term of(Term unknown, Path target);
  }

  /** The constant once the leader, a condition, holds, and its first value until then. */
  record Latch(Location leader, long constant) implements Relation {}
}
