package org.loops.dsl.expansion;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;

/** Settles a rule on a value that only inlining has made known. */
final class StaticChecks {
  private StaticChecks() {}

  static void settle(
      Statement.StaticCheck check,
      Evaluator evaluator,
      BiConsumer<Site, Expr> subjects,
      Reporter reporter) {
    Expr subject = evaluator.settled(check.subject());
    subjects.accept(check.site(), subject);
    if (evaluator.settled(check.condition()) instanceof Expr.Truth known && known.value()) {
      return;
    }
    Diagnostic complaint = check.complaint();
    String finding =
        subject instanceof Expr.Constant known
            ? "; here it is " + known.value()
            : subject instanceof Expr.Truth ? "" : "; here it is known only at run time";
    Diagnostic located =
        evaluator
            .site()
            .diagnostic(complaint.code(), complaint.span(), complaint.message() + finding);
    List<Diagnostic.Label> labels =
        Stream.concat(complaint.labels().stream(), located.labels().stream()).toList();
    Diagnostic whole =
        new Diagnostic(
            located.code(),
            located.span(),
            located.message(),
            labels,
            complaint.cures(),
            complaint.fixes());
    if (whole.isError()) {
      throw new Refusal(whole);
    }
    reporter.report(whole);
  }
}
