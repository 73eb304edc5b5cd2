package org.loops.dsl.validator.execution;

import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.Guard;

/**
 * What a location holds. Trusted.
 *
 * @param defined where it has a value at all. Elsewhere the term of a target is junk
 * @param bytes the length of an array, or 0 for a word and for memory
 */
public record HeldValue(Term term, Guard defined, int bytes) {
  public static HeldValue of(Term term) {
    return new HeldValue(term, Guard.ALWAYS, 0);
  }

  public HeldValue with(Term other) {
    return new HeldValue(other, defined, bytes);
  }
}
