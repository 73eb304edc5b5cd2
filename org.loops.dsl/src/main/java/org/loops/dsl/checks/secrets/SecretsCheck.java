package org.loops.dsl.checks.secrets;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.loops.dsl.arch.Target;
import org.loops.dsl.checks.msf.MsfCheck;
import org.loops.dsl.checks.msf.MsfRole;
import org.loops.dsl.checks.secrets.signatures.SecuritySignature;
import org.loops.dsl.checks.secrets.signatures.SignatureReader;
import org.loops.dsl.checks.secrets.signatures.WrittenTypes;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;

/** The way into this package. It checks each function, and goes on after an error. */
public final class SecretsCheck {
  /** What an analysis is for. */
  enum Purpose {
    VERDICT,
    /** The editor needs the level at each place. */
    READINGS,
    /** The machine check needs those levels too, as they are without any annotation. */
    MACHINE_CODE
  }

  private final Program program;
  private final Policy policy;
  private final Purpose purpose;
  private final Reporter reporter = new Reporter();
  private final Contracts contracts;

  private SecretsCheck(Program program, Policy policy, Purpose purpose, Target target) {
    this.program = program;
    this.policy = policy;
    this.purpose = purpose;
    contracts = new Contracts(program, policy, purpose, target);
  }

  /** Takes a typed program, or one that is lowered or expanded. */
  public static SecretsReport check(Program program, Policy policy, Target target) {
    SecretsCheck check = new SecretsCheck(program, policy, Purpose.VERDICT, target);
    return new SecretsReport(check.check(), check.reporter.diagnostics());
  }

  /** Whether an annotation gives some parameter or result of the function a level. */
  public static boolean declaresLevels(Function function) {
    WrittenTypes written = new WrittenTypes(function, false, new Reporter());
    return written.hasMistake()
        || Stream.concat(written.parameters().stream(), written.results().stream())
            .anyMatch(each -> each.leading().isPresent());
  }

  /** Of each place in the program that reads or writes a variable. */
  public static List<SecretFlows.Reading> readings(Program program, Policy policy, Target target) {
    return new SecretsCheck(program, policy, Purpose.READINGS, target).check().readings();
  }

  /**
   * Where the data really goes: no annotation or {@code #declassify} changes a level, as none is
   * left in the machine code, and a word without a value may hold any secret.
   */
  public static SecretFlows follow(Program program, boolean doit, Target target) {
    return new SecretsCheck(
            program, new Policy(false, doit, true, false), Purpose.MACHINE_CODE, target)
        .check();
  }

  private SecretFlows check() {
    MsfCheck msfs = new MsfCheck(program, reporter);
    for (Function function : program.functions()) {
      SecuritySignature signature = signatureOf(function);
      Statement.walk(function.body(), this::warnIfIgnored);
      if (policy.speculative()) {
        msfs.add(function, rolesOf(signature.parameters()), rolesOf(signature.results()));
      }
      report(contracts.add(function, signature).solution().violations(), signature);
    }
    return new SecretFlows(contracts.all(), msfs.contracts());
  }

  private static List<MsfRole> rolesOf(List<SecuritySignature.Declared> positions) {
    return positions.stream().map(SecuritySignature.Declared::role).toList();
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
        ? SignatureReader.declared(function, policy.speculative(), policy.infers(), reporter)
        : SignatureReader.open(function);
  }

  /** One error for each statement. */
  private void report(List<Inequalities.Flow> violations, SecuritySignature signature) {
    Map<Site, Inequalities.Flow> byStatement = new LinkedHashMap<>();
    for (Inequalities.Flow flow : violations) {
      byStatement.merge(
          flow.leak().site(), flow, (first, next) -> next.isWorseThan(first) ? next : first);
    }
    byStatement.values().forEach(flow -> reporter.report(LeakErrors.of(flow, signature)));
  }
}
