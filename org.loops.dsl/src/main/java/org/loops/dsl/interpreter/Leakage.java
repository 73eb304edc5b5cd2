package org.loops.dsl.interpreter;

import java.math.BigInteger;
import org.loops.dsl.diagnostics.Span;

/**
 * Is told what a run shows to someone who measures its time: the way of each branch, the number of
 * each turn of a loop, each address or offset, and the operands of each division.
 */
public interface Leakage {
  Leakage NONE = (where, value) -> {};

  void show(Span where, BigInteger value);

  /** Gives the way back. */
  default boolean branch(Span where, boolean way) {
    show(where, way ? BigInteger.ONE : BigInteger.ZERO);
    return way;
  }
}
