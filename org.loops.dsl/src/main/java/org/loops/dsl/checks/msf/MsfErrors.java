package org.loops.dsl.checks.msf;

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
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Variable;

/** The messages on msfs. */
record MsfErrors(MsfPolicy policy, Reporter reporter) {
  /** The cause is the statement at which the value stopped being an exact msf, if it was one. */
  void notExact(Expr value, Site site, Optional<Statement> cause) {
    Diagnostic error = at(value, site, policy.misuse(), "is not an exact msf here");
    reporter.report(
        cause.isEmpty()
            ? error.cure("make one with `#init_msf()`, or take one as a parameter of type `msf`")
            : explained(error, ((Place.Var) value).variable(), cause.get()));
  }

  void olderThanSystemCall(Expr msf, Site site, Statement call) {
    String predicate = "knows nothing of the branches of a system call that came after it";
    reporter.report(
        at(msf, site, Code.MSF_OUTLIVES_SYSTEM_CALL, predicate)
            .label(call.site().span(), "this leads to `#randombytes`")
            .cure("make a new msf with `#init_msf()` after the call"));
  }

  private static Diagnostic at(Expr value, Site site, Code code, String predicate) {
    String subject = value instanceof Place.Var whole ? "`" + whole.variable() + "`" : "this value";
    Span span = value instanceof Place place ? place.span() : site.span();
    return site.diagnostic(code, span, subject + " " + predicate);
  }

  private static Diagnostic explained(Diagnostic error, Variable msf, Statement cause) {
    Span where = cause.site().span();
    if (cause instanceof Statement.Call call) {
      String label = "`%s` may branch, and does not give the msf back".formatted(call.callee());
      String cure = "pass the msf to `%s` and let it return it, or call `#init_msf()` again";
      return error.label(where, label).cure(cure.formatted(call.callee()));
    }
    if (cause.is(Operator.Kind.RANDOMBYTES)) {
      String cure = "call `#init_msf()` after it";
      return error.label(where, "this system call has branches of its own").cure(cure);
    }
    if (cause.blocks().isEmpty() && !cause.isQuantified()) {
      String cure = "use the newest msf, and copy it only with `#mov_msf`";
      return error.label(where, "it stops being one here").cure(cure);
    }
    String unnamed = "this loop branches on a condition that has no name";
    String missed = "it is not updated on each side of this branch";
    Diagnostic labelled =
        error.label(where, BranchPoints.hasUnnamedCondition(cause) ? unnamed : missed);
    if (BranchPoints.msfOf(cause).isPresent() || updatesByHand(cause)) {
      return labelled.cure(
          "give it an `#update_msf` at the start of each side, and after each loop");
    }
    String annotation = "#[update_msf=%s]".formatted(msf);
    String cure = "write `%s` before that statement".formatted(annotation);
    return labelled.cure(cure).fix(Fix.annotate(where, annotation));
  }

  /** The annotation would add a second update, which is an error too. */
  private static boolean updatesByHand(Statement branch) {
    return branch.blocks().stream()
        .anyMatch(side -> !side.isEmpty() && side.get(0).is(Operator.Kind.UPDATE_MSF));
  }

  void wrongCondition(Site update, Optional<Statement> branch) {
    String message = "`#update_msf` must repeat the condition of the branch just taken";
    Diagnostic error = update.diagnostic(policy.misuse(), message);
    String cure;
    if (branch.isPresent()) {
      error = error.label(branch.get().site().span(), "this is that branch");
      cure = "spell the condition as it is there, with a `!` before it where it failed";
    } else if (policy.needsEveryUpdate()) {
      cure = "no branch lies between the msf's last update and here, so remove this one";
    } else {
      cure = "if a call or a store may have changed what it reads, keep it in a `reg bool`";
    }
    reporter.report(error.cure(cure));
  }

  void overwritesCondition(Place.Named target, Site site, Statement branch) {
    String message = "`%s` cannot take an msf while its update still needs `%<s`";
    reporter.report(
        site.diagnostic(policy.misuse(), target.span(), message.formatted(target.variable()))
            .label(branch.site().span(), "it must repeat this condition"));
  }

  /** For a target to which the statement writes an msf. */
  void checkStorage(Place target, Statement statement) {
    if (policy.refuses(target, statement)) {
      outsideRegister(statement.site(), target.span());
    }
  }

  void outsideRegister(Site site, Span where) {
    String message = "an msf must be kept in a `reg %s`, since a load can be speculated";
    reporter.report(
        site.diagnostic(policy.wrongStorage(), where, message.formatted(policy.word())));
  }

  /** For a parameter that must be an msf. */
  void checkParameter(Variable parameter, Function function) {
    Span where = parameter.declaration();
    if (function.isExported()) {
      String message = "an export function cannot take `%s` as an msf".formatted(parameter);
      reporter.report(
          Diagnostic.of(policy.misuse(), where, message).cure("make one with `#init_msf()`"));
    } else if (parameter.storage() != Storage.REG) {
      outsideRegister(Site.at(where), where);
    }
  }

  void notDeclared(Place.Var result) {
    String predicate = "is an msf, but its result is not declared as one";
    Diagnostic error = at(result, Site.at(result.span()), Code.BAD_SECURITY_TYPE, predicate);
    reporter.report(error.cure("give the result the type `msf`"));
  }

  /** Holds the function to {@code #[modmsf]} or {@code #[nomodmsf]}. */
  void checkPromise(Function function, Optional<Span> firstBranch) {
    Site site = function.site();
    if (firstBranch.isPresent() && site.has(KnownAnnotation.KEEPS_MSF)) {
      String message = "`%s` is `#[nomodmsf]`, but it outdates its callers' msfs";
      Diagnostic error =
          site.diagnostic(Code.BAD_SECURITY_TYPE, message.formatted(function.name()));
      reporter.report(error.label(firstBranch.get(), "it does so here"));
    } else if (firstBranch.isEmpty() && site.has(KnownAnnotation.MODIFIES_MSF)) {
      String message = "`%s` is `#[modmsf]`, but it leaves its callers' msfs exact";
      reporter.report(site.diagnostic(Code.BAD_SECURITY_TYPE, message.formatted(function.name())));
    }
  }
}
