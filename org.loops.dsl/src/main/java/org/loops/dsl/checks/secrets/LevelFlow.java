package org.loops.dsl.checks.secrets;

import org.loops.dsl.checks.secrets.levels.LevelState;
import org.loops.dsl.flow.FlowAnalysis;
import org.loops.dsl.flow.FlowEvent;
import org.loops.dsl.ir.Statement;

/**
 * Carries levels through a function. No level follows from a branch, since a branch on a secret is
 * an error already.
 */
record LevelFlow(FunctionScope scope, Contracts contracts) implements FlowAnalysis<LevelState> {
  @Override
  public LevelState copy(LevelState state) {
    return state.copy();
  }

  @Override
  public void join(LevelState state, LevelState other, Statement at) {
    state.join(other);
  }

  @Override
  public void transfer(FlowEvent event, LevelState state) {
    new ControlRules(scope, state).apply(event);
  }

  @Override
  public void transfer(Statement statement, LevelState state) {
    statement.accept(
        new StatementRules(scope, contracts, state, new LevelEvaluator(scope, statement, state)));
  }
}
