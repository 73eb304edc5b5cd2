package org.loops.dsl.checks.secrets;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import org.loops.dsl.checks.secrets.levels.Level;
import org.loops.dsl.checks.secrets.levels.LevelState;
import org.loops.dsl.checks.secrets.levels.SecurityType;
import org.loops.dsl.checks.secrets.levels.Trail;
import org.loops.dsl.checks.secrets.levels.Trail.Event;
import org.loops.dsl.checks.secrets.signatures.SecuritySignature;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.flow.Dataflow;
import org.loops.dsl.flow.FlowAnalysis;
import org.loops.dsl.flow.FlowEvent;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;

/**
 * Carries the levels of a signature through the function's body, and checks the results. No level
 * follows from a branch, since a branch on a secret is an error already.
 */
record LevelFlow(Function function, SecuritySignature signature, FunctionScope scope)
    implements FlowAnalysis<LevelState> {
  /** The predicate tells the results that may hold bytes which the function has not set. */
  SecurityContract contract(IntPredicate isUnfilled) {
    Site site = function.site();
    Leak inType = new Leak(Leak.Kind.CONSTRAINT, site.span(), "`" + function.name() + "`", site);
    signature
        .assumed()
        .forEach(each -> scope.inequalities.require(each.lower(), each.upper(), inType));
    checkResults(Dataflow.forward(this, function.body(), entry()), isUnfilled);
    Inequalities.Solution solution = scope.inequalities.solve();
    List<SecurityType> results = new ArrayList<>();
    for (SecurityType given : signature.given()) {
      Span where = function.results().get(results.size()).value().span();
      Trail secret = Event.DECLARED_RESULT.at(where, function.name());
      Trail other = Event.DECLARED_TRANSIENT_RESULT.at(where, function.name());
      results.add(
          given.map(
              level -> solution.of(level.then(level.isSecret() ? secret : other, Trail.empty()))));
    }
    Level corruption = solution.of(scope.corruption);
    return new SecurityContract(
        function, signature, solution, results, corruption, scope.observations);
  }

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
    statement.accept(new StatementRules(scope, state, new LevelEvaluator(scope, statement, state)));
  }

  private LevelState entry() {
    LevelState state = LevelState.of(scope.hidden.withNamed(), scope::unset);
    for (int at = 0; at < function.parameters().size(); at++) {
      enter(function.parameters().get(at), signature.parameters().get(at), state);
    }
    return state;
  }

  private void enter(Variable parameter, SecuritySignature.Declared declared, LevelState state) {
    Place.Var place = parameter.at(parameter.declaration());
    Trail secret = Event.DECLARED.at(place);
    Trail other = Event.DECLARED_TRANSIENT.at(place);
    Trail entered = Event.ENTERED.at(place);
    SecurityType type =
        declared.type().map(level -> level.then(level.isSecret() ? secret : other, entered));
    state.set(parameter, type);
    scope.observations.write(place, type);
    if (scope.policy.speculative() && function.isExported()) {
      Level unknown = Level.secret(Event.EXPORTED.at(place)).speculative();
      Leak leak = Leak.at(place, Leak.Kind.EXPORTED, function.site());
      declared.limit(
          new SecurityType(parameter.storage().isPointer() ? unknown : Level.PUBLIC, unknown),
          (level, upper) -> scope.inequalities.require(level, upper, leak));
    }
  }

  private void checkResults(LevelState end, IntPredicate isUnfilled) {
    for (int index = 0; index < function.results().size(); index++) {
      Place.Var result = function.results().get(index).value();
      SecurityType type = scope.found(result, end.get(result.variable()));
      if (isUnfilled.test(index)) {
        Trail left = Event.UNFILLED.at(result);
        type = type.join(SecurityType.of(Level.secret(left)));
      }
      scope.observations.read(result, type, result.span());
      Leak leak = Leak.at(result, Leak.Kind.RESULT, Site.at(result.span()));
      Trail returned = Event.RETURNED.at(result.span(), function.name());
      SecuritySignature.Declared declared = signature.results().get(index);
      declared.limit(
          type,
          (level, upper) ->
              scope.inequalities.require(
                  upper.isPublic() ? level : level.then(returned), upper, leak));
    }
  }
}
