package org.loops.dsl.frontend.loops;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.context.Context;
import org.loops.dsl.ir.CountedLoop;
import org.loops.dsl.ir.Effects;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.LoopInvariants;

/**
 * Checks that no body writes what its loop counts on: the counter or element, the spill slot, and
 * the variables of the bound. With a constant step, that is why every such loop ends.
 */
public final class LoopWrites {
  /** Why a variable must keep its value, as in "the counter", and for which loop. */
  private record Guard(String role, Statement loop) {}

  private final Context context;
  private final ListMultimap<Variable, Guard> guards = ArrayListMultimap.create();

  private LoopWrites(Context context) {
    this.context = context;
  }

  public static void check(List<Statement> body, Context context) {
    new LoopWrites(context).block(body);
  }

  private void block(List<Statement> block) {
    for (Statement statement : block) {
      statement.quantifiedLoops().forEach(this::quantified);
      statement(statement, () -> {});
    }
  }

  private void quantified(Quantified loop) {
    statement(loop.loop(), () -> Quantified.in(loop.condition()).forEach(this::quantified));
  }

  private void statement(Statement statement, Runnable afterBody) {
    for (Place target : statement.targets()) {
      if (target instanceof Place.Named written && guards.containsKey(written.variable())) {
        context.report(complaint(written, statement, guards.get(written.variable()).get(0)));
      }
    }
    Map<Variable, String> roles = LoopInvariants.roles(statement);
    roles.forEach((variable, role) -> guards.get(variable).add(0, new Guard(role, statement)));
    statement.blocks().forEach(this::block);
    afterBody.run();
    roles.keySet().forEach(variable -> guards.get(variable).remove(0));
  }

  private static Diagnostic complaint(Place.Named written, Statement write, Guard guard) {
    Variable variable = written.variable();
    String message =
        "`%s` is %s of a loop, so the loop's body cannot write it"
            .formatted(variable, guard.role());
    Diagnostic error =
        Diagnostic.of(Code.LOOP_VARIABLE_WRITTEN, written.span(), message)
            .label(
                guard.loop().site().span(),
                "`%s` is %s of this loop".formatted(variable, guard.role()));
    if (guard.loop() instanceof CountedLoop loop
        && loop.counter().variable() == variable
        && loop.spill().isEmpty()) {
      Optional<Diagnostic> byHand = spilledByHand(error, loop, write);
      if (byHand.isPresent()) {
        return byHand.get();
      }
    }
    if (write instanceof ForLoop && write instanceof Statement.Extension) {
      return error.cure("give the inner loop a variable of its own");
    }
    return error.cure("work on a copy, or use a `while` loop");
  }

  /** Offers the spill clause for a write that restores the counter from its slot. */
  private static Optional<Diagnostic> spilledByHand(
      Diagnostic error, CountedLoop loop, Statement restore) {
    String clause;
    Predicate<Statement> isSave;
    Variable counter = loop.counter().variable();
    if (restore instanceof Statement.Assign assign
        && assign.value() instanceof Place.Var slot
        && (slot.hasStorage(Storage.STACK) || slot.variable().isMmx())) {
      clause = "[spill=%s]".formatted(slot.variable());
      isSave =
          save ->
              save instanceof Statement.Assign
                  && isOnly(save.targets(), slot.variable())
                  && isOnly(save.inputs(), counter);
    } else if (restore.is(Operator.Kind.UNSPILL)) {
      clause = "[spill]";
      isSave = save -> save.is(Operator.Kind.SPILL) && isOnly(save.inputs(), counter);
    } else {
      return Optional.empty();
    }
    Diagnostic cured =
        error.cure(
            "to free the counter's register in the body, write `%s` before the loop's `{` and remove the spill by hand"
                .formatted(clause));
    Optional<Statement> save = loop.body().stream().filter(isSave).findFirst();
    if (save.isEmpty()
        || !isOnly(restore.targets(), counter)
        || !isBare(save.get())
        || !isBare(restore)
        || comesLate(save.get(), loop)) {
      return Optional.of(cured);
    }
    Span head = loop.site().span();
    List<Fix.Edit> edits =
        List.of(
            new Fix.Edit(head.between(head.end(), head.end()), " " + clause),
            removal(save.get()),
            removal(restore));
    return Optional.of(cured.fix(new Fix("Spill the counter with `%s`".formatted(clause), edits)));
  }

  /** Whether it can be deleted whole: it has no annotation, and is no part of a declaration. */
  private static boolean isBare(Statement statement) {
    return statement.site().span().text().endsWith(";")
        && statement.site().annotations().all().isEmpty();
  }

  /** Whether the body uses the slot before this saves to it. The clause would save earlier. */
  private static boolean comesLate(Statement save, CountedLoop loop) {
    List<Statement> earlier = loop.body().subList(0, loop.body().indexOf(save));
    return !Collections.disjoint(Effects.within(earlier).mentions(), save.effects().writes());
  }

  private static boolean isOnly(List<? extends Expr> places, Variable variable) {
    return places.size() == 1
        && places.get(0) instanceof Place.Var place
        && place.variable() == variable;
  }

  /** Takes the whole line if the statement has it to itself. */
  private static Fix.Edit removal(Statement statement) {
    Span span = statement.site().span();
    SourceFile file = span.file();
    int line = span.line();
    boolean alone =
        file.endOf(line) < file.text().length() && file.line(line).strip().equals(span.text());
    return new Fix.Edit(
        alone ? new Span(file, file.startOf(line), file.startOf(line + 1)) : span, "");
  }
}
