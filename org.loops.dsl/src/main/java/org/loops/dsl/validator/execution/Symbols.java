package org.loops.dsl.validator.execution;

import static com.google.common.base.Preconditions.checkState;

import java.util.HashMap;
import java.util.Map;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.Logic;

/**
 * Unknown values that both sides are handed: the inputs of a function, or the results of a call.
 * Equal keys give the same term. Trusted.
 */
public final class Symbols {
  /** The key of all of memory, among the inputs, the arguments and the results. */
  public static final String MEMORY = "memory";

  private final Logic logic;
  private final Map<Object, Term> terms = new HashMap<>();

  public Symbols(Logic logic) {
    this.logic = logic;
  }

  public Term word(Object key, int bits) {
    return terms.computeIfAbsent(key, absent -> logic.variable(key.toString(), bits));
  }

  /** Gives a key its value, where the target's state determines it. Nobody may have asked yet. */
  public void define(Object key, Term value) {
    checkState(terms.putIfAbsent(key, value) == null, "%s is taken", key);
  }

  public Term array(Object key) {
    return terms.computeIfAbsent(key, absent -> logic.arrays().variable(key.toString()));
  }
}
