package org.loops.dsl.driver;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.loops.dsl.Compilation;
import org.loops.dsl.Observer;
import org.loops.dsl.Options;
import org.loops.dsl.Pass;
import org.loops.dsl.Pipeline;
import org.loops.dsl.Validation;
import org.loops.dsl.Warnings;
import org.loops.dsl.checks.safety.Verdict;
import org.loops.dsl.checks.secrets.AskedPolicies;
import org.loops.dsl.checks.secrets.Policy;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.frontend.Analysis;
import org.loops.dsl.frontend.context.Symbol;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Program;

/**
 * The passes of {@code loopc check}. Each check starts from the typed program, so that one's
 * failure does not hide another's. Only validation needs all functions to compile.
 */
public final class AllChecks {
  /** What is asked of an export function. */
  public enum Check {
    COMPILES,
    SAFE,
    CT,
    SCT,
    VALIDATED
  }

  /** What came of one check. Where several runs make it up, the last of these counts. */
  public enum Status {
    NOT_ASKED,
    PASSED,
    /** An error has kept it from running. */
    SKIPPED,
    FAILED;

    static Status of(boolean passes) {
      return passes ? PASSED : FAILED;
    }
  }

  /** One export function, with a status for each check. */
  public record Row(String function, Map<Check, Status> statuses) {
    public boolean passes() {
      return !statuses.containsValue(Status.SKIPPED) && !statuses.containsValue(Status.FAILED);
    }
  }

  /**
   * What the checks have found. An error need not belong to any row.
   *
   * @param showsBug whether loopc's own output is shown to be wrong
   */
  public record Result(
      Analysis source, List<Row> rows, List<Diagnostic> diagnostics, boolean showsBug) {}

  private final Pipeline.Checked source;
  private final Options options;
  private final Observer observer;
  private final Program program;
  private final Reporter reporter = new Reporter();
  private final Map<String, Map<Check, Status>> table = new LinkedHashMap<>();

  private AllChecks(Path entry, Options options, Observer observer) {
    this.options = options;
    this.observer = observer;
    this.source = Driver.check(entry, options, observer);
    this.program = Slicing.slice(source.source().program(), options.slice());
  }

  /** The options must ask for safety and validation. */
  public static Result run(Path entry, Options options, Observer observer) {
    // No check may depend on which warnings the user wants to see.
    Set<Code> all = Sets.union(Warnings.DEFAULT.enabled(), options.warnings().enabled());
    Options own = options.toBuilder().warnings(new Warnings(all, false)).products(Set.of()).build();
    return Driver.onDeepStack(() -> new AllChecks(entry, own, observer).run());
  }

  private Result run() {
    exports().forEach(name -> table.put(name, new EnumMap<>(Check.class)));
    Compilation compiled = Driver.compile(source, options.withSafety(Optional.empty()), observer);
    List<Diagnostic> messages =
        Lists.transform(
            compiled.diagnostics(), each -> SecretsPipeline.asErrorIfOfLevels(each, source));
    messages.forEach(reporter::report);
    Map<String, Validation.Verdict> proofs =
        compiled.validation().map(Validation::verdicts).orElse(Map.of());
    table.keySet().forEach(name -> note(name, Check.COMPILES, compiled.compiled().contains(name)));
    proofs.forEach(
        (name, verdict) -> note(name, Check.VALIDATED, verdict == Validation.Verdict.VALIDATED));
    checkSafety();
    // An annotation that cannot be read may be the very one that asks for a check.
    if (messages.equals(compiled.diagnostics())) {
      AskedPolicies.ALL.forEach(each -> checkSecrets(each, compiled.validation().isPresent()));
    }
    return new Result(
        source.source(),
        table.keySet().stream().map(this::row).toList(),
        reporter.diagnostics(),
        compiled.validation().filter(Validation::showsBug).isPresent());
  }

  /** The typed program lacks those that have an error, but their names are known. */
  private Stream<String> exports() {
    Map<String, Function> sound = program.functionsByName();
    return source.source().symbols().symbols().stream()
        .filter(each -> each.kind() == Symbol.Kind.FUNCTION)
        .filter(
            each ->
                sound.containsKey(each.qualifiedName())
                    ? sound.get(each.qualifiedName()).isExported()
                    : options.slice().isEmpty() && each.extent().text().startsWith("export"))
        .map(Symbol::qualifiedName);
  }

  private void checkSafety() {
    Options safety = options.toBuilder().validation(Optional.empty()).build();
    Compilation done = Driver.compileUntil(Pass.FRONTEND, source, safety, observer);
    done.diagnostics().stream().filter(Diagnostic::isError).forEach(reporter::report);
    for (Verdict verdict : done.safety().orElseThrow().verdicts()) {
      note(verdict.function(), Check.SAFE, verdict.isSafe());
    }
  }

  /** An export function fails with any function that it calls. */
  private void checkSecrets(Policy policy, boolean checksCode) {
    var request = new SecretsPipeline.Request(policy, checksCode);
    List<String> asking =
        program.functions().stream()
            .filter(each -> AskedPolicies.of(each).contains(policy))
            .map(Function::name)
            .toList();
    // One run for all is the quickest. Only after a failure must each function be blamed or
    // cleared.
    List<String> failing =
        asking.isEmpty() || keepSecrets(asking, request)
            ? List.of()
            : asking.stream().filter(name -> !keepSecrets(List.of(name), request)).toList();
    Set<String> affected = program.withCallers(each -> failing.contains(each.name()));
    for (Function export : program.functions().stream().filter(Function::isExported).toList()) {
      String name = export.name();
      Status own = asking.contains(name) ? Status.PASSED : Status.NOT_ASKED;
      note(
          name,
          policy.speculative() ? Check.SCT : Check.CT,
          affected.contains(name) ? Status.FAILED : own);
    }
  }

  private boolean keepSecrets(List<String> functions, SecretsPipeline.Request request) {
    Options sliced =
        options.toBuilder()
            .slice(functions)
            .safety(Optional.empty())
            .validation(Optional.empty())
            .build();
    SecretsPipeline.Verdict verdict =
        SecretsPipeline.check(
            new Pipeline.Checked(source.source(), List.of(), false), sliced, request);
    List<Diagnostic> messages = Lists.transform(verdict.diagnostics(), AllChecks::withoutExcuse);
    messages.forEach(reporter::report);
    return messages.stream().noneMatch(Diagnostic::isError);
  }

  /** {@code loopc ct} only warns where it has not seen the machine code. */
  private static Diagnostic withoutExcuse(Diagnostic message) {
    return message.code() == Code.NOT_CHECKED ? message.as(Code.CANNOT_CHECK) : message;
  }

  private void note(String function, Check check, boolean passes) {
    note(function, check, Status.of(passes));
  }

  private void note(String function, Check check, Status status) {
    table.get(function).merge(check, status, Comparators::max);
  }

  private Row row(String function) {
    Map<Check, Status> known = table.get(function);
    return new Row(
        function,
        Maps.toMap(List.of(Check.values()), check -> known.getOrDefault(check, Status.SKIPPED)));
  }
}
