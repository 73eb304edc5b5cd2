package org.loops.dsl.checks.secrets;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.loops.dsl.arch.Target;
import org.loops.dsl.checks.msf.MsfCheck;
import org.loops.dsl.checks.msf.MsfRole;
import org.loops.dsl.checks.secrets.Contracts.Purpose;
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
  private SecretsCheck() {}

  /** Takes a typed program, or one that is lowered or expanded. */
  public static SecretsReport check(Program program, Policy policy, Target target) {
    return check(program, policy, Purpose.VERDICT, target);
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
    return check(program, policy, Purpose.READINGS, target).flows().readings();
  }

  /**
   * Where the data really goes: no annotation or {@code #declassify} changes a level, as none is
   * left in the machine code, and a word without a value may hold any secret.
   */
  public static SecretFlows follow(Program program, boolean doit, Target target) {
    return check(program, new Policy(false, doit, true, false), Purpose.MACHINE_CODE, target)
        .flows();
  }

  private static SecretsReport check(
      Program program, Policy policy, Purpose purpose, Target target) {
    Reporter reporter = new Reporter();
    Contracts contracts = new Contracts(program, policy, purpose, target);
    MsfCheck msfs = new MsfCheck(program, reporter);
    for (Function function : program.functions()) {
      SecuritySignature signature =
          purpose == Purpose.MACHINE_CODE
              ? SignatureReader.open(function)
              : SignatureReader.declared(function, policy.speculative(), policy.infers(), reporter);
      Statement.walk(function.body(), statement -> warnIfIgnored(statement, reporter));
      if (policy.speculative()) {
        msfs.add(function, rolesOf(signature.parameters()), rolesOf(signature.results()));
      }
      // One error for each statement.
      Map<Site, Inequalities.Flow> worst = new LinkedHashMap<>();
      for (Inequalities.Flow flow : contracts.add(function, signature).solution().violations()) {
        worst.merge(flow.leak().site(), flow, Inequalities.Flow::worse);
      }
      worst.values().forEach(flow -> reporter.report(LeakErrors.of(flow, signature)));
    }
    return new SecretsReport(
        new SecretFlows(contracts.plain, msfs.contracts()), reporter.diagnostics());
  }

  private static List<MsfRole> rolesOf(List<SecuritySignature.Declared> positions) {
    return positions.stream().map(SecuritySignature.Declared::role).toList();
  }

  private static void warnIfIgnored(Statement statement, Reporter reporter) {
    if (statement.is(Operator.Kind.DECLASSIFY)
        && !(statement.inputs().get(0) instanceof Place.Var)) {
      String message = "`#declassify` does nothing here, since it takes only a whole variable";
      String cure = "load the value into a variable, and declassify that";
      reporter.report(statement.site().diagnostic(Code.DECLASSIFY_IGNORED, message).cure(cure));
    }
  }
}
