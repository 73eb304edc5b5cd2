package org.loops.dsl;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.loops.dsl.checks.secrets.Expandable;
import org.loops.dsl.checks.secrets.Policy;
import org.loops.dsl.checks.secrets.SecretFlows;
import org.loops.dsl.checks.secrets.SecretsCheck;
import org.loops.dsl.checks.secrets.SecretsReport;
import org.loops.dsl.checks.secrets.code.MachineCheck;
import org.loops.dsl.checks.secrets.code.Objection;
import org.loops.dsl.deadcode.DeadCode;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.expansion.Expansion;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Program;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.spills.ExplicitSpills;

/**
 * The passes of {@code loopc ct}. The verdict is that on the lowered program, since it must hold
 * for the code that is compiled, whatever shape lowering gives it. The messages come from the typed
 * program, so that they speak of loops and patterns as they are written. For plain Jasmin the two
 * are one. Then the machine code is checked.
 */
public final class SecretsPipeline {
  /**
   * How to check.
   *
   * @param machinePass is applied to the finished code before that is checked, so that a test can
   *     plant a leak. Without one, the program is not compiled
   */
  public record Request(Policy policy, Optional<UnaryOperator<MachineProgram>> machinePass) {
    /** As the command line does by default. */
    public static Request of(Policy policy) {
      return new Request(policy, Optional.of(UnaryOperator.identity()));
    }

    public Request sourceOnly() {
      return new Request(policy, Optional.empty());
    }
  }

  /**
   * What the check has found.
   *
   * @param checked the functions that the verdict is on, in the form in which it has seen them
   * @param flows of those functions
   * @param written the functions that were asked for, as the front end gives them
   */
  public record Verdict(
      Program checked,
      SecretFlows flows,
      Program written,
      List<Diagnostic> diagnostics,
      boolean isRefused) {}

  private SecretsPipeline() {}

  /**
   * Goes on from where {@link Pipeline#check} has stopped, under the same options. It throws {@link
   * PassFailure} if the machine code has a leak that the source has not.
   */
  public static Verdict check(Pipeline.Checked source, Options options, Request request) {
    Run run = new Run(options, Observer.NONE, Pass.EMISSION);
    source.diagnostics().forEach(run.reporter()::report);
    return Pipeline.onDeepStack(() -> check(source.source().program(), request, run));
  }

  private static Verdict check(Program whole, Request request, Run run) {
    Policy policy = request.policy();
    List<String> slice = run.options().slice();
    Program typed = Slicing.slice(whole, slice);
    Program lowered = lowered(typed, run);
    Program checked =
        policy.expanded()
            ? run.blaming(Pass.EXPANSION, () -> Slicing.slice(expanded(whole, policy, run), slice))
            : lowered;
    if (policy.speculative() || policy.expanded()) {
      // In these modes a slot has a level of its own, so a wrong unspill must be refused.
      run.blaming(Pass.EXPANSION, () -> ExplicitSpills.lower(lowered, run.reporter()));
    }
    SecretsReport decisive = run.blaming(Pass.LOWERING, () -> report(checked, policy));
    SecretsReport written =
        decisive.diagnostics().isEmpty() || checked.equals(typed)
            ? decisive
            : run.blaming(Pass.FRONTEND, () -> report(typed, policy));
    decisive.inTheWordsOf(written).forEach(run.reporter()::report);
    if (!run.reporter().hasErrors() && request.machinePass().isPresent()) {
      checkMachineCode(typed, lowered, decisive.flows(), request, run);
    }
    return new Verdict(checked, decisive.flows(), typed, run.diagnostics(), run.isRefused());
  }

  private static SecretsReport report(Program program, Policy policy) {
    return SecretsCheck.check(program, policy, Pipeline.TARGET);
  }

  private static Program lowered(Program typed, Run run) {
    return TreePasses.lowering().run(typed, run).orElseThrow();
  }

  private static Program expanded(Program typed, Policy policy, Run run) {
    Program lowered = lowered(Expandable.of(typed, policy), run);
    return DeadCode.removeSimpleStatements(Expansion.expand(lowered, false, run.reporter()));
  }

  private static void checkMachineCode(
      Program typed, Program lowered, SecretFlows declared, Request request, Run run) {
    List<Function> exports = typed.functions().stream().filter(Function::isExported).toList();
    if (exports.isEmpty()) {
      return;
    }
    Run compilation = new Run(run.options(), Observer.NONE, Pass.EMISSION);
    MachineProgram code =
        request
            .machinePass()
            .orElseThrow()
            .apply(Passes.CODE.run(typed, compilation).orElseThrow());
    boolean doit = request.policy().doit();
    SecretFlows flows = SecretsCheck.follow(lowered, doit, Pipeline.TARGET);
    MachineCheck check =
        new MachineCheck(code, Pipeline.TARGET, run.options().target().convention(), doit);
    for (Function export : exports) {
      if (code.functions().stream().noneMatch(each -> each.name().equals(export.name()))) {
        run.reporter().report(notCompiled(export));
        continue;
      }
      Optional<Objection> objection =
          run.blaming(Pass.EMISSION, () -> check.objection(flows.entry(export.name(), declared)));
      if (objection.isPresent()) {
        throw new PassFailure(
            Pass.EMISSION,
            new IllegalStateException(objection.get().toString()),
            run.diagnostics());
      }
    }
  }

  private static Diagnostic notCompiled(Function export) {
    String message = "`%s` does not compile, so only its source is checked";
    return export
        .site()
        .diagnostic(Code.NOT_CHECKED, message.formatted(export.name()))
        .cure("run `loopc` on the file to see why");
  }
}
