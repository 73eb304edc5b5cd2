package org.loops.dsl.validator.logic.solver;

import java.math.BigInteger;
import java.util.Map;
import org.loops.dsl.term.Term;

/**
 * Whether some conditions can hold together. Only {@link Impossible} is ever relied on. Trusted.
 */
public sealed interface Answer {
  /** They contradict each other. */
  record Impossible() implements Answer {}

  /** They seem to hold for these values of their unknown parts. */
  record Possible(Map<Term, BigInteger> values) implements Answer {}

  /** The search has given up. */
  record Unknown() implements Answer {}
}
