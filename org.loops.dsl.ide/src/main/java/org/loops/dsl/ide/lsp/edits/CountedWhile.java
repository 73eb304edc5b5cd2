package org.loops.dsl.ide.lsp.edits;

import java.math.BigInteger;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.ide.lsp.workspace.NestedStatement;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Hardening;

/**
 * A {@code while} that counts, so that a {@code for} can stand in for it. This rules out the loops
 * whose meaning would change without an error: a {@code for} compares by the counter's type, it
 * never wraps, and it has no condition for {@code #update_msf}.
 *
 * <pre>
 * while (i &lt; n) { ...; i += 1; }     counts
 * while (i &lt; n) { ...; i += 4; }     does not, since i may wrap
 * while (i &lt; 64) { ...; i += 4; }    counts
 * </pre>
 *
 * @param slot the variable in which the body saves the counter by hand
 * @param msf the msf that is updated by hand, first in the body and after the loop
 */
record CountedWhile(
    boolean down,
    boolean counterFirst,
    String counter,
    BigInteger step,
    Optional<String> slot,
    Optional<String> msf) {
  static Optional<CountedWhile> of(NestedStatement nested) {
    Statement.While loop = (Statement.While) nested.statement();
    Optional<Variable> msf = Hardening.msfOf(loop).filter(each -> updatesAfter(nested, each));
    List<Statement> body = loop.body().subList(msf.isPresent() ? 1 : 0, loop.body().size());
    boolean annotated = loop.site().has(KnownAnnotation.UPDATE_MSF);
    if (body.isEmpty()
        || loop.site().annotations().all().size() != (annotated && msf.isEmpty() ? 1 : 0)
        || (msf.isEmpty() && !annotated && updatesMsf(nested.function()))
        || !(comparison(loop, nested.function()) instanceof Expr.Binary test)
        || !(body.get(body.size() - 1) instanceof Statement.Assign advance)
        || !(advance.target() instanceof Place.Var counter)
        || !(counter.type() instanceof Type.Word type)
        || !(advance.value() instanceof Expr.Binary next)) {
      return Optional.empty();
    }
    boolean counterFirst = is(test.left(), counter);
    BinaryOp comparison = counterFirst ? test.op() : test.op().mirrored();
    boolean down = comparison == BinaryOp.GREATER;
    Expr bound = counterFirst ? test.right() : test.left();
    boolean counts =
        (counterFirst || is(test.right(), counter))
            && (down || comparison == BinaryOp.LESS)
            && test.operandType().equals(type)
            && test.signed() == type.isSigned()
            && next.op() == (down ? BinaryOp.SUBTRACT : BinaryOp.ADD)
            && next.operandType().equals(type)
            && next.lanes() == 1
            && is(next.left(), counter);
    String name = counter.variable().name();
    Optional<String> slot = slot(body, counter);
    return constant(next.right())
        .filter(step -> counts && step.signum() > 0 && cannotWrap(type, bound, step, down))
        .map(
            step ->
                new CountedWhile(down, counterFirst, name, step, slot, msf.map(Variable::name)));
  }

  /** The test, also where {@code while { c = i < n; } (c)} gives it a name nothing else needs. */
  private static Expr comparison(Statement.While loop, Function function) {
    if (loop.before().isEmpty()) {
      return loop.condition();
    }
    Set<Variable> needed = new HashSet<>();
    for (Statement each : Statement.flatten(function.body())) {
      boolean isNaming = each instanceof Statement.While other && naming(other).isPresent();
      if (!isNaming && !each.is(Operator.Kind.UPDATE_MSF)) {
        needed.addAll(each.effects().reads());
      }
    }
    return naming(loop)
        .filter(assign -> Collections.disjoint(needed, assign.effects().writes()))
        .map(Statement.Assign::value)
        .orElse(new Expr.Truth(true));
  }

  private static Optional<Statement.Assign> naming(Statement.While loop) {
    return loop.before().size() == 1
            && loop.before().get(0) instanceof Statement.Assign assign
            && assign.target() instanceof Place.Var name
            && is(loop.condition(), name)
        ? Optional.of(assign)
        : Optional.empty();
  }

  private static boolean updatesAfter(NestedStatement loop, Variable msf) {
    return loop.next()
        .filter(next -> updates(next, msf) && updates(loop.statement().blocks().get(1).get(0), msf))
        .isPresent();
  }

  private static boolean updates(Statement statement, Variable msf) {
    return statement.is(Operator.Kind.UPDATE_MSF)
        && statement.targets().get(0) instanceof Place.Var updated
        && updated.variable() == msf
        && is(statement.inputs().get(1), updated);
  }

  private static boolean is(Expr expr, Place.Var variable) {
    return expr instanceof Place.Var place && place.variable() == variable.variable();
  }

  private static boolean updatesMsf(Function function) {
    return Statement.flatten(function.body()).stream()
        .anyMatch(each -> each.is(Operator.Kind.UPDATE_MSF));
  }

  private static boolean cannotWrap(Type.Word type, Expr bound, BigInteger step, boolean down) {
    BigInteger overshoot = step.subtract(BigInteger.ONE);
    return overshoot.signum() == 0
        || constant(bound)
            .map(end -> down ? end.subtract(type.min()) : type.max().subtract(end))
            .filter(room -> room.compareTo(overshoot) >= 0)
            .isPresent();
  }

  /** The value, if it is known before inlining. A word is read as signed if its type is. */
  private static Optional<BigInteger> constant(Expr expr) {
    return Values.folded(expr) instanceof Expr.Constant known
        ? Optional.of(known.number())
        : Optional.empty();
  }

  private static Optional<String> slot(List<Statement> body, Place.Var counter) {
    return body.size() >= 3
            && body.get(0) instanceof Statement.Assign save
            && body.get(body.size() - 2) instanceof Statement.Assign restore
            && save.target() instanceof Place.Var slot
            && is(save.value(), counter)
            && is(restore.value(), slot)
            && is(restore.target(), counter)
        ? Optional.of(slot.variable().name())
        : Optional.empty();
  }
}
