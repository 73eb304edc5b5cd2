package org.loops.dsl.checks.secrets;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.loops.dsl.arch.Target;
import org.loops.dsl.checks.secrets.Trail.Event;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.flow.Dataflow;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;

/** The way into this package. It checks each function, and goes on after an error. */
public final class SecretsCheck {
  /** What an analysis is for. */
  enum Purpose {
    VERDICT,
    /** It also notes the level at each place. */
    READINGS,
    /** It also notes those, and heeds no annotation. */
    MACHINE_CODE
  }

  private final Policy policy;
  private final Purpose purpose;
  private final Target target;
  private final Reporter reporter = new Reporter();
  private final Map<String, SecurityContract> contracts = new LinkedHashMap<>();
  private final Map<String, FlagContract> flagContracts = new HashMap<>();
  private final Map<String, Observations> observations = new HashMap<>();

  private SecretsCheck(Policy policy, Purpose purpose, Target target) {
    this.policy = policy;
    this.purpose = purpose;
    this.target = target;
  }

  /** Takes a typed program, or one that is lowered or expanded. */
  public static SecretsReport check(Program program, Policy policy, Target target) {
    SecretsCheck check = new SecretsCheck(policy, Purpose.VERDICT, target);
    return new SecretsReport(check.check(program), check.reporter.diagnostics());
  }

  /** Of each place in the program that reads or writes a variable. */
  public static List<SecretFlows.Reading> readings(Program program, Policy policy, Target target) {
    return new SecretsCheck(policy, Purpose.READINGS, target).check(program).readings();
  }

  /**
   * Where the data really goes: no annotation or {@code #declassify} changes a level, as none is
   * left in the machine code, and a register without a value may hold any secret.
   */
  public static SecretFlows follow(Program program, boolean doit, Target target) {
    return new SecretsCheck(new Policy(false, doit, true, false), Purpose.MACHINE_CODE, target)
        .check(program);
  }

  private SecretFlows check(Program program) {
    for (Function function : program.functions()) {
      SecuritySignature signature = signatureOf(function);
      Statement.walk(function.body(), this::warnIfIgnored);
      if (policy.speculative()) {
        flagContracts.put(
            function.name(), FlagFlow.check(function, signature, flagContracts, reporter));
      }
      contracts.put(function.name(), contractOf(function, signature));
    }
    return new SecretFlows(contracts, observations);
  }

  private void warnIfIgnored(Statement statement) {
    if (statement.is(Operator.Kind.DECLASSIFY)
        && !(statement.inputs().get(0) instanceof Place.Var)) {
      reporter.report(
          statement
              .site()
              .diagnostic(
                  Code.DECLASSIFY_IGNORED,
                  "`#declassify` does nothing here, since it takes only a whole variable")
              .cure("load the value into a variable, and declassify that"));
    }
  }

  private SecuritySignature signatureOf(Function function) {
    return purpose != Purpose.MACHINE_CODE
        ? SignatureReader.declared(function, policy, reporter)
        : SignatureReader.open(function, policy);
  }

  private SecurityContract contractOf(Function function, SecuritySignature signature) {
    FunctionScope scope = new FunctionScope(function, signature, policy, purpose, target);
    Leak inType =
        new Leak(
            Leak.Kind.CONSTRAINT,
            function.site().span(),
            "`" + function.name() + "`",
            function.site());
    signature
        .assumed()
        .forEach(each -> scope.inequalities().require(each.lower(), each.upper(), inType));
    LevelState end =
        Dataflow.forward(
            new LevelFlow(scope, contracts), function.body(), entry(function, signature, scope));
    leave(function, signature, scope, end);

    Inequalities.Solution solution = scope.inequalities().solve();
    report(solution.violations(), signature);
    observations.put(function.name(), scope.observations());
    List<SecurityType> results = new ArrayList<>();
    for (SecuritySignature.Declared declared : signature.results()) {
      Span where = function.results().get(results.size()).value().span();
      results.add(
          declared
              .type()
              .map(
                  level ->
                      solution.of(
                          explained(
                              level,
                              where,
                              function.name(),
                              Event.DECLARED_RESULT,
                              Event.DECLARED_TRANSIENT_RESULT))));
    }
    return new SecurityContract(
        function, signature, solution, results, solution.of(scope.corruption()));
  }

  private LevelState entry(Function function, SecuritySignature signature, FunctionScope scope) {
    LevelState state = LevelState.of(scope.hidden().withNamed());
    scope.hidden().withNamed().forEach(each -> state.set(each, scope.unset(each)));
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
      scope.observations().write(place, type);
      if (policy.speculative() && function.isExported()) {
        Level unknown =
            Level.secret(Event.EXPORTED.at(place.span(), parameter.name())).speculative();
        Leak leak =
            new Leak(Leak.Kind.EXPORTED, place.span(), Leak.subjectOf(place), function.site());
        declared.limit(
            new SecurityType(parameter.storage().isPointer() ? unknown : Level.PUBLIC, unknown),
            (level, upper) -> scope.inequalities().require(level, upper, leak));
      }
    }
    return state;
  }

  /** A declared level, with a note that says so if it is secret or transient. */
  private static Level explained(
      Level declared, Span where, String name, Event ifSecret, Event ifTransient) {
    return declared.withSecret((declared.isSecret() ? ifSecret : ifTransient).at(where, name));
  }

  private static void leave(
      Function function, SecuritySignature signature, FunctionScope scope, LevelState end) {
    for (int index = 0; index < function.results().size(); index++) {
      Place.Var result = function.results().get(index).value();
      SecurityType type = end.get(result.variable());
      scope.observations().read(result, type, result.span());
      Leak leak =
          new Leak(Leak.Kind.RESULT, result.span(), Leak.subjectOf(result), Site.at(result.span()));
      Trail returned = Event.RETURNED.at(result.span(), function.name());
      signature
          .results()
          .get(index)
          .limit(
              type,
              (level, upper) ->
                  scope
                      .inequalities()
                      .require(upper.isPublic() ? level : level.then(returned), upper, leak));
    }
  }

  /** One error for each statement. */
  private void report(List<Inequalities.Flow> violations, SecuritySignature signature) {
    Map<Site, Inequalities.Flow> byStatement = new LinkedHashMap<>();
    for (Inequalities.Flow flow : violations) {
      byStatement.merge(
          flow.leak().site(), flow, (first, next) -> next.isGraverThan(first) ? next : first);
    }
    byStatement.values().forEach(flow -> reporter.report(LeakErrors.of(flow, signature)));
  }
}
