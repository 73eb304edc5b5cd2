package org.loops.dsl.flow;

import org.loops.dsl.ir.Statement;

/**
 * A lattice with its transfer functions, each of which changes the state that it is given. What
 * stands in a loop may be seen several times, and the last time with the state of the fixpoint.
 */
public interface FlowAnalysis<S> extends Lattice<S> {
  /**
   * Applies a statement that has one path through it. An assignment of a quantified condition comes
   * here too, with the paths through that condition followed apart.
   */
  void transfer(Statement statement, S state);

  /** Applies what happens on a path through any other statement. */
  default void transfer(FlowEvent event, S state) {}
}
