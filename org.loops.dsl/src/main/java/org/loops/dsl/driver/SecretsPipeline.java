package org.loops.dsl.driver;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.loops.dsl.Observer;
import org.loops.dsl.Options;
import org.loops.dsl.Pass;
import org.loops.dsl.PassFailure;
import org.loops.dsl.Pipeline;
import org.loops.dsl.checks.secrets.Policy;
import org.loops.dsl.checks.secrets.SecretFlows;
import org.loops.dsl.checks.secrets.SecretsCheck;
import org.loops.dsl.checks.secrets.SecretsReport;
import org.loops.dsl.checks.secrets.code.MachineCheck;
import org.loops.dsl.checks.secrets.preparation.BeforeExpansion;
import org.loops.dsl.checks.secrets.preparation.Declassifications;
import org.loops.dsl.deadcode.DeadCode;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.expansion.Expansion;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Program;
import org.loops.dsl.lowering.LoopTuning;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.spills.ExplicitSpills;

/**
 * The passes of {@code loopc ct}. The verdict is that on the lowered program, since it must hold
 * for the code that is compiled, whatever shape lowering gives it. The messages come from the typed
 * program, so that they speak of loops and patterns as they are written. For plain Jasmin the two
 * are one. Then the machine code is checked.
 */
public final class SecretsPipeline {
  /** How to check, and whether also to compile the program and check its machine code. */
  public record Request(Policy policy, boolean checksCode) {
    /** As the command line does by default. */
    public static Request of(Policy policy) {
      return new Request(policy, true);
    }

    public Request sourceOnly() {
      return new Request(policy, false);
    }
  }

  /** The finished code of the functions that compile, and what the compiler says of the rest. */
  public record Build(MachineProgram code, List<Diagnostic> diagnostics) {
    public static Build of(Program typed, Options options) {
      Run run = new Run(options, Observer.NONE, Pass.EMISSION);
      return new Build(
          Passes.code(run.backEnd()).run(typed, run).orElseThrow(), run.reporter().diagnostics());
    }
  }

  /**
   * What the check has found.
   *
   * @param checked the functions that the verdict is on, in the form in which it has seen them
   * @param typings of those, and of any that expansion has left out
   * @param written the functions that were asked for, as the front end gives them
   */
  public record Verdict(
      Program checked,
      List<SecretFlows.Typing> typings,
      Program written,
      List<Diagnostic> diagnostics,
      boolean isRefused) {}

  private static final Set<KnownAnnotation> OF_LEVELS =
      Set.of(
          KnownAnnotation.CT,
          KnownAnnotation.SCT,
          KnownAnnotation.CONSTRAINTS,
          KnownAnnotation.SECRET,
          KnownAnnotation.PUBLIC,
          KnownAnnotation.TRANSIENT,
          KnownAnnotation.POLYMORPHIC);

  private final Policy policy;
  private final Run run;

  private SecretsPipeline(Policy policy, Run run) {
    this.policy = policy;
    this.run = run;
  }

  /**
   * Goes on from where {@link Pipeline#check} has stopped, under the same options. It throws {@link
   * PassFailure} if the machine code has a leak that the source has not.
   */
  public static Verdict check(Pipeline.Checked source, Options options, Request request) {
    Run run = new Run(options, Observer.NONE, Pass.EMISSION);
    source.diagnostics().forEach(each -> run.reporter().report(asErrorIfOfLevels(each, source)));
    SecretsPipeline pipeline = new SecretsPipeline(request.policy(), run);
    return Driver.onDeepStack(
        () ->
            pipeline.check(Slicing.withoutTests(source.source().program()), request.checksCode()));
  }

  /** The compiler only warns of an annotation that it ignores, but a verdict needs its levels. */
  static Diagnostic asErrorIfOfLevels(Diagnostic warning, Pipeline.Checked source) {
    return source.source().ignoredAnnotations().stream()
            .anyMatch(each -> each.warning().equals(warning) && OF_LEVELS.contains(each.meant()))
        ? warning.as(Code.BAD_SECURITY_TYPE)
        : warning;
  }

  private Verdict check(Program whole, boolean checksCode) {
    Program typed = Slicing.slice(whole, run.options().slice());
    Program lowered = lowered(typed);
    Program spilled = spilled(lowered, Declassifications::asAssignments);
    Program checked =
        policy.expanded() ? run.blaming(Pass.EXPANSION, () -> expanded(whole)) : spilled;
    if (policy.speculative() || policy.expanded()) {
      // In these modes a slot has a level of its own, so a wrong unspill must be refused.
      run.blaming(Pass.EXPANSION, () -> ExplicitSpills.lower(lowered, run.reporter()));
    }
    SecretFlows flows = judge(checked, policy, typed);
    List<SecretFlows.Typing> typings = new ArrayList<>(flows.typings());
    List<String> leftOut = policy.expanded() ? leftOut(whole, typed, checked) : List.of();
    if (!leftOut.isEmpty()) {
      judge(Slicing.slice(spilled, leftOut), policy.unexpanded(), typed).typings().stream()
          .filter(each -> leftOut.contains(each.function().name()))
          .forEach(typings::add);
    }
    if (policy.speculative() && !run.reporter().hasErrors()) {
      run.blaming(
              Pass.EXPANSION, () -> TreePasses.droppedSpills(lowered, run.options().autoSpill()))
          .forEach(run.reporter()::report);
    }
    if (checksCode && !run.reporter().hasErrors()) {
      checkMachineCode(typed, lowered, flows);
    }
    return new Verdict(checked, typings, typed, run.diagnostics(), run.isRefused());
  }

  /** Reports the leaks of one form of the program, in the words of the typed one. */
  private SecretFlows judge(Program program, Policy how, Program typed) {
    SecretsReport decisive =
        run.blaming(Pass.LOWERING, () -> SecretsCheck.check(program, how, typed.target()));
    SecretsReport written =
        decisive.diagnostics().isEmpty() || program.equals(typed)
            ? decisive
            : run.blaming(Pass.FRONTEND, () -> SecretsCheck.check(typed, how, typed.target()));
    decisive.inTheWordsOf(written).forEach(run.reporter()::report);
    return decisive.flows();
  }

  private Program lowered(Program typed) {
    return TreePasses.lowering().run(typed, run).orElseThrow();
  }

  /** With the automatic spills that the options ask for, added as the compiler adds them. */
  private Program spilled(Program lowered, UnaryOperator<Program> before) {
    Expansion.AutoSpill choice = run.options().autoSpill();
    return choice == Expansion.AutoSpill.NONE
        ? lowered
        : run.blaming(
            Pass.EXPANSION,
            () -> TreePasses.spillAutomatically(before.apply(LoopTuning.tune(lowered)), choice));
  }

  private Program expanded(Program whole) {
    Program ready =
        BeforeExpansion.of(spilled(lowered(whole), Declassifications::asAssignments), policy);
    Program expanded =
        Slicing.slice(
            DeadCode.removeSimpleStatements(Expansion.expand(ready, false, run.reporter())),
            run.options().slice());
    return policy.speculative() ? expanded : OverwrittenArrays.reset(expanded, run::isCancelled);
  }

  /**
   * The functions that expansion does not keep, and that need a check of their own: those that are
   * named, that have a type to be held to, or that no export function calls.
   */
  private List<String> leftOut(Program whole, Program typed, Program expanded) {
    Set<String> used = whole.withCallees(Function::isExported);
    Set<String> kept = expanded.functionsByName().keySet();
    return typed.functions().stream()
        .filter(each -> !kept.contains(each.name()))
        .filter(
            each ->
                !used.contains(each.name())
                    || SecretsCheck.declaresLevels(each)
                    || run.options().slice().stream().anyMatch(each::isNamed))
        .map(Function::name)
        .toList();
  }

  private void checkMachineCode(Program typed, Program lowered, SecretFlows declared) {
    List<Function> exports = typed.functions().stream().filter(Function::isExported).toList();
    if (exports.isEmpty()) {
      return;
    }
    Build build = Build.of(typed, run.options());
    SecretFlows flows =
        SecretsCheck.follow(
            spilled(lowered, UnaryOperator.identity()), policy.doit(), typed.target());
    MachineCheck check =
        new MachineCheck(build.code(), typed.target(), run.convention(), policy.doit());
    for (Function export : exports) {
      if (build.code().functions().stream().anyMatch(each -> each.name().equals(export.name()))) {
        run.blaming(
            Pass.EMISSION,
            () -> {
              check.confirm(flows.entry(export.name(), declared));
              return export;
            });
      } else {
        run.reporter().report(notCompiled(export, build));
      }
    }
  }

  /**
   * A lack of registers is an error, since the real build then has spills that nobody has checked.
   * An unset variable can cause that lack too, and then the program has no build at all.
   */
  private static Diagnostic notCompiled(Function export, Build build) {
    List<Code> codes = build.diagnostics().stream().map(Diagnostic::code).toList();
    if (codes.contains(Code.TOO_MANY_LIVE_VALUES) && !codes.contains(Code.UNINITIALISED)) {
      String message = "`%s` does not compile for lack of registers, so its code cannot be checked";
      return export
          .site()
          .diagnostic(Code.CANNOT_CHECK, message.formatted(export.name()))
          .cure("give `loopc ct` the `-auto-spill` or `-auto-spill-all` that the build has");
    }
    String message = "`%s` does not compile, so only its source is checked";
    return export
        .site()
        .diagnostic(Code.NOT_CHECKED, message.formatted(export.name()))
        .cure("run `loopc` on the file to see why");
  }
}
