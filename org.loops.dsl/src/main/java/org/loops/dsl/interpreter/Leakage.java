package org.loops.dsl.interpreter;

import java.math.BigInteger;
import org.loops.dsl.diagnostics.Span;

/**
 * Is told what a run shows to someone who measures its time: the outcome of each branch, the number
 * of each iteration of a loop, each address or offset, and the operands of each division.
 */
public interface Leakage {
  Leakage NONE = (where, value) -> {};

  void show(Span where, BigInteger value);

  /** Shows the outcome, and returns it. */
  default boolean branch(Span where, boolean taken) {
    show(where, taken ? BigInteger.ONE : BigInteger.ZERO);
    return taken;
  }
}
