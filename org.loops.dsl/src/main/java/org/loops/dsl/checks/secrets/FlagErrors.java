package org.loops.dsl.checks.secrets;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;

/** The messages on misspeculation flags. It remembers where each flag was lost, to point there. */
final class FlagErrors {
  private final Reporter reporter;
  private final Map<Variable, Statement> losses = new HashMap<>();

  FlagErrors(Reporter reporter) {
    this.reporter = reporter;
  }

  void noteLoss(Variable flag, Statement cause) {
    losses.put(flag, cause);
  }

  void stale(Expr flag, Site site, FlagState state) {
    Span span = flag instanceof Place place ? place.span() : site.span();
    Diagnostic error =
        site.diagnostic(
            Code.INEXACT_FLAG,
            span,
            Leak.subjectOf(flag) + " is not an exact misspeculation flag here");
    Variable variable = flag instanceof Place.Var whole ? whole.variable() : null;
    Statement cause =
        state.holds(flag) ? state.pending().orElseThrow().branch() : losses.get(variable);
    reporter.report(
        cause == null
            ? error.cure("make one with `#init_msf()`, or take one as a parameter of type `msf`")
            : explained(error, variable, cause));
  }

  private static Diagnostic explained(Diagnostic error, Variable flag, Statement cause) {
    Span where = cause.site().span();
    if (cause instanceof Statement.Call call) {
      return error
          .label(where, "`%s` may branch, and does not give the flag back".formatted(call.callee()))
          .cure(
              "pass the flag to `%s` and let it return it, or call `#init_msf()` again"
                  .formatted(call.callee()));
    }
    if (cause.is(Operator.Kind.RANDOMBYTES)) {
      return error
          .label(where, "this system call has branches of its own")
          .cure("call `#init_msf()` after it");
    }
    if (cause.blocks().isEmpty() && !cause.isQuantified()) {
      return error
          .label(where, "it stops being one here")
          .cure("use the newest flag, and copy it only with `#mov_msf`");
    }
    Diagnostic labelled = error.label(where, "it is not updated on each side of this branch");
    if (BranchPoints.keptBy(cause).isPresent() || updatesByHand(cause)) {
      return labelled.cure(
          "give it an `#update_msf` at the start of each side, and after each loop");
    }
    String annotation = "#[update_msf=%s]".formatted(flag);
    return labelled
        .cure("write `%s` before that statement".formatted(annotation))
        .fix(Fix.annotate(where, annotation));
  }

  /** The annotation would add a second update, which is an error too. */
  private static boolean updatesByHand(Statement branch) {
    return branch.blocks().stream()
        .anyMatch(side -> !side.isEmpty() && side.get(0).is(Operator.Kind.UPDATE_MSF));
  }

  void wrongCondition(Statement update, FlagState state) {
    Diagnostic error =
        update
            .site()
            .diagnostic(
                Code.INEXACT_FLAG,
                "`#update_msf` must repeat the condition of the branch just taken");
    reporter.report(
        state.pending().isEmpty()
            ? error.cure(
                "no branch lies between the flag's last update and here, so remove this one")
            : error
                .label(state.pending().orElseThrow().branch().site().span(), "this is that branch")
                .cure("spell the condition as it is there, with a `!` before it where it failed"));
  }

  void overwritesCondition(Place.Named target, Site site, Statement branch) {
    String message = "`%s` cannot take a misspeculation flag while its update still needs `%<s`";
    reporter.report(
        site.diagnostic(Code.INEXACT_FLAG, target.span(), message.formatted(target.variable()))
            .label(branch.site().span(), "it must repeat this condition"));
  }

  void outsideRegister(Site site, Span where) {
    reporter.report(
        site.diagnostic(
            Code.INEXACT_FLAG,
            where,
            "a misspeculation flag must be kept in a register, since a load can be speculated"));
  }

  void takenByExport(Variable parameter) {
    reporter.report(
        Diagnostic.of(
                Code.INEXACT_FLAG,
                parameter.declaration(),
                "an export function cannot take `%s` as a misspeculation flag".formatted(parameter))
            .cure("make one with `#init_msf()`"));
  }

  void notDeclared(Place.Var result) {
    reporter.report(
        Diagnostic.of(
                Code.BAD_SECURITY_TYPE,
                result.span(),
                "`%s` is a misspeculation flag, but its result is not declared as one"
                    .formatted(result.variable()))
            .cure("give the result the type `msf`"));
  }

  /** Holds the function to {@code #[modmsf]} or {@code #[nomodmsf]}. */
  void checkPromise(Function function, Optional<Span> change) {
    Site site = function.site();
    if (change.isPresent() && site.has(KnownAnnotation.KEEPS_MSF)) {
      String message = "`%s` is `#[nomodmsf]`, but it outdates its callers' misspeculation flags";
      reporter.report(
          site.diagnostic(Code.BAD_SECURITY_TYPE, message.formatted(function.name()))
              .label(change.get(), "it does so here"));
    } else if (change.isEmpty() && site.has(KnownAnnotation.MODIFIES_MSF)) {
      String message = "`%s` is `#[modmsf]`, but it leaves its callers' misspeculation flags exact";
      reporter.report(site.diagnostic(Code.BAD_SECURITY_TYPE, message.formatted(function.name())));
    }
  }
}
