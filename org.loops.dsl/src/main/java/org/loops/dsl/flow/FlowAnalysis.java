package org.loops.dsl.flow;

import org.loops.dsl.ir.Statement;

/**
 * A lattice with its transfer functions, each of which changes the state that it is given. What
 * stands in a loop may be seen several times, and the last time with the state of the fixpoint. It
 * needs no bottom, since the solver keeps track of the points that no path reaches.
 *
 * @param <S> a mutable state, whose {@code equals} tells when a loop has settled
 */
public interface FlowAnalysis<S> {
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

  /**
   * Applies a statement that has one path through it. An assignment of a quantified condition comes
   * here too, with the paths through that condition followed apart.
   */
  void transfer(Statement statement, S state);

  /** Applies what happens on a path through any other statement. */
  default void transfer(FlowEvent event, S state) {}
}
