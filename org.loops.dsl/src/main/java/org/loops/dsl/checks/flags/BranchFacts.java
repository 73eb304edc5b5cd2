package org.loops.dsl.checks.flags;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Folding;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Shapes;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/**
 * What the last branch has shown, for as long as evaluating its condition again would show the
 * same.
 *
 * @param conditions at most one
 * @param meanings the bools that only combine other bools
 */
record BranchFacts(Set<Expr> conditions, Map<Variable, Expr> meanings) {
  BranchFacts() {
    this(new HashSet<>(), new HashMap<>());
  }

  BranchFacts copy() {
    return new BranchFacts(new HashSet<>(conditions), new HashMap<>(meanings));
  }

  void join(BranchFacts other) {
    conditions.retainAll(other.conditions);
    meanings.entrySet().retainAll(other.meanings.entrySet());
  }

  void assume(Expr condition) {
    forgetCondition();
    conditions.add(normal(condition));
  }

  void forgetCondition() {
    conditions.clear();
  }

  boolean shows(Expr condition) {
    Expr normal = normal(condition);
    return normal.equals(new Expr.Truth(true)) || conditions.contains(normal);
  }

  /** Applies the writes to the statement's own targets. */
  void transfer(Statement statement) {
    Optional<Expr> meaning =
        statement instanceof Statement.Assign assign && isOverBools(assign.value())
            ? Optional.of(normal(assign.value()))
            : Optional.empty();
    for (Place target : statement.targets()) {
      if (isIndirectStore(target)) {
        forgetIndirectLoads();
      }
      if (target instanceof Place.Named named) {
        overwrite(named.variable());
      }
      if (meaning.isPresent() && target instanceof Place.Var whole) {
        meaning
            .filter(value -> !value.contains(readOf(whole.variable())))
            .ifPresent(value -> meanings.put(whole.variable(), value));
      }
    }
  }

  private void overwrite(Variable variable) {
    if (!conditions.isEmpty()) {
      conditions.removeIf(condition -> condition.contains(readOf(variable)));
    }
    if (variable.type() instanceof Type.Bool) {
      meanings.remove(variable);
      meanings.values().removeIf(meaning -> meaning.contains(readOf(variable)));
    }
  }

  /**
   * For a store through an address or a pointer, since C may have passed the same bytes under two
   * names. Where a function's own arrays share bytes, the memory pass refuses the stale read.
   */
  void forgetIndirectLoads() {
    conditions.removeIf(condition -> condition.contains(BranchFacts::isIndirect));
  }

  /** A whole pointer, as a target, gets an address, and no byte is written. */
  static boolean isIndirectStore(Place target) {
    return isIndirect(target) && !(target.type() instanceof Type.Array);
  }

  private static boolean isIndirect(Expr expr) {
    return expr instanceof Place.Memory
        || (expr instanceof Place.Named named && named.variable().storage().isPointer());
  }

  private static Predicate<Expr> readOf(Variable variable) {
    return part -> part instanceof Place.Named named && named.variable() == variable;
  }

  /** The condition with its bools spelled out, and each {@code !} moved into a comparison. */
  private Expr normal(Expr condition) {
    if (condition instanceof Place.Var whole && meanings.containsKey(whole.variable())) {
      return meanings.get(whole.variable());
    }
    if (condition instanceof Expr.Unary not) {
      Expr inner = normal(not.operand());
      return inner instanceof Expr.Binary node && node.op().isComparison()
          ? new Expr.Binary(
              node.op().opposite(), node.left(), node.right(), node.operandType(), node.signed(), 1)
          : Folding.step(Expr.not(inner));
    }
    return Shapes.of(condition);
  }

  private static boolean isOverBools(Expr value) {
    return value.type() instanceof Type.Bool
        && value.contains(part -> part instanceof Place)
        && !value.contains(part -> !(part.type() instanceof Type.Bool));
  }
}
