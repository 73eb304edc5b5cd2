package org.loops.dsl.flow;

import org.loops.dsl.ir.Statement;

/**
 * What an analysis knows at one point. It needs no bottom, since the solver keeps track of the
 * points that no path reaches.
 *
 * @param <S> a mutable state, whose {@code equals} tells when a loop has settled
 */
public interface Lattice<S> {
  S copy(S state);

  /**
   * Weakens {@code state} to what also holds in {@code other}, where paths meet in a statement.
   * Repeated joins at a loop must come to rest, so a lattice of infinite height widens there.
   */
  void join(S state, S other, Statement at);

  /** Starts an inner loop from its last fixpoint, so that nesting does not multiply the passes. */
  default void resume(S entry, S settled, Statement loop) {
    join(entry, settled, loop);
  }
}
