package org.loops.dsl.plain.split;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Shapes;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;

/**
 * jasminc follows a branch into its {@code #update_msf} only through a bool. Where the source
 * repeats the comparison instead, this gives the branch a bool, and has the update name it.
 */
final class HardenedBranches {
  /** For the shape of each such condition and of its negation, the bool that stands for it. */
  private final Map<Expr, Expr> bools = new HashMap<>();

  HardenedBranches(List<Statement> body) {
    Statement.flatten(body).stream()
        .filter(statement -> statement.is(Operator.Kind.UPDATE_MSF))
        .forEach(update -> note(update.inputs().get(0), update.site().span()));
  }

  private void note(Expr condition, Span span) {
    Expr shape = shape(condition);
    if (!Operands.isOverBools(condition)
        && !Values.isStatic(condition)
        && !bools.containsKey(shape)) {
      Expr taken = Variable.of("taken", Type.BOOL, Storage.REG, span).at(span);
      bools.put(shape, taken);
      bools.put(Values.is(shape, false), Expr.not(taken));
    }
  }

  /** The test of a branch on that condition. */
  Expr branch(Expr condition, Expr test, Steps steps) {
    Expr bool = bools.isEmpty() ? null : bools.get(shape(condition));
    if (bool == null) {
      return test;
    }
    if (bool instanceof Expr.Unary not) {
      steps.set((Place) not.operand(), Values.is(test, false));
    } else {
      steps.set((Place) bool, test);
    }
    return bool;
  }

  Statement update(Statement.Operation update) {
    Expr condition = update.inputs().get(0);
    Expr bool = bools.getOrDefault(shape(condition), condition);
    return update.with(update.targets(), List.of(bool, update.inputs().get(1)));
  }

  private static Expr shape(Expr condition) {
    return condition instanceof Expr.Unary not
        ? Values.is(shape(not.operand()), false)
        : Shapes.of(condition);
  }
}
