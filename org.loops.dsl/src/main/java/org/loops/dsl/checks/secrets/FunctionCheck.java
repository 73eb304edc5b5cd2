package org.loops.dsl.checks.secrets;

import com.google.common.collect.Streams;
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
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Variable;

/** Carries the levels of a signature through the function's body, and checks the results. */
record FunctionCheck(Function function, SecuritySignature signature, FunctionScope scope) {
  /** The predicate tells the results that may hold bytes which the function has not set. */
  SecurityContract contract(Contracts contracts, IntPredicate isUnfilled) {
    Leak inType =
        new Leak(
            Leak.Kind.CONSTRAINT,
            function.site().span(),
            "`" + function.name() + "`",
            function.site());
    signature
        .assumed()
        .forEach(each -> scope.inequalities.require(each.lower(), each.upper(), inType));
    LevelState end = Dataflow.forward(new LevelFlow(scope, contracts), function.body(), entry());
    leave(end, isUnfilled);

    Inequalities.Solution solution = scope.inequalities.solve();
    List<SecurityType> results =
        Streams.zip(
                function.results().stream(),
                signature.given().stream(),
                (result, type) ->
                    type.map(
                            level ->
                                explained(
                                    level,
                                    result.value().span(),
                                    function.name(),
                                    Event.DECLARED_RESULT,
                                    Event.DECLARED_TRANSIENT_RESULT))
                        .map(solution::of))
            .toList();
    return new SecurityContract(
        function,
        signature,
        solution,
        results,
        solution.of(scope.corruption()),
        scope.observations);
  }

  private LevelState entry() {
    LevelState state = LevelState.of(scope.hidden.withNamed());
    scope.hidden.withNamed().forEach(each -> state.set(each, scope.unset(each)));
    for (int index = 0; index < function.parameters().size(); index++) {
      Variable parameter = function.parameters().get(index);
      Place.Var place = parameter.at(parameter.declaration());
      SecuritySignature.Declared declared = signature.parameters().get(index);
      SecurityType type =
          declared
              .type()
              .map(
                  level ->
                      explained(
                              level,
                              place.span(),
                              parameter.name(),
                              Event.DECLARED,
                              Event.DECLARED_TRANSIENT)
                          .withVariables(Event.ENTERED.at(place.span(), parameter.name())));
      state.set(parameter, type);
      scope.observations.write(place, type);
      if (scope.policy.speculative() && function.isExported()) {
        Level unknown =
            Level.secret(Event.EXPORTED.at(place.span(), parameter.name())).speculative();
        Leak leak =
            new Leak(Leak.Kind.EXPORTED, place.span(), Leak.subjectOf(place), function.site());
        declared.limit(
            new SecurityType(parameter.storage().isPointer() ? unknown : Level.PUBLIC, unknown),
            (level, upper) -> scope.inequalities.require(level, upper, leak));
      }
    }
    return state;
  }

  /** A declared level, with a note that says so if it is secret or transient. */
  private static Level explained(
      Level declared, Span where, String name, Event ifSecret, Event ifTransient) {
    return declared.withSecret((declared.isSecret() ? ifSecret : ifTransient).at(where, name));
  }

  private void leave(LevelState end, IntPredicate isUnfilled) {
    for (int index = 0; index < function.results().size(); index++) {
      Place.Var result = function.results().get(index).value();
      SecurityType type = scope.found(result, end.get(result.variable()));
      if (isUnfilled.test(index)) {
        Trail left = Event.UNFILLED.at(result.span(), result.variable().name());
        type = type.join(SecurityType.of(Level.secret(left)));
      }
      scope.observations.read(result, type, result.span());
      Leak leak =
          new Leak(Leak.Kind.RESULT, result.span(), Leak.subjectOf(result), Site.at(result.span()));
      Trail returned = Event.RETURNED.at(result.span(), function.name());
      signature
          .results()
          .get(index)
          .limit(
              type,
              (level, upper) ->
                  scope.inequalities.require(
                      upper.isPublic() ? level : level.then(returned), upper, leak));
    }
  }
}
