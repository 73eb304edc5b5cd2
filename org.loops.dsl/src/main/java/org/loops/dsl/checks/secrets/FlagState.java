package org.loops.dsl.checks.secrets;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Shapes;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;

/**
 * What is known of the misspeculation flags at one point.
 *
 * @param flags the variables that were exact before the pending branch, if there is one
 * @param pending at most one: the branch just taken, which {@code #update_msf} has yet to repeat
 */
record FlagState(Set<Variable> flags, List<Pending> pending) {
  /** A condition that is known to hold, unless the processor has mispredicted that statement. */
  record Pending(Expr condition, Statement branch) {
    @Override
    public boolean equals(Object object) {
      return object instanceof Pending other && condition.equals(other.condition);
    }

    @Override
    public int hashCode() {
      return condition.hashCode();
    }
  }

  FlagState(Collection<Variable> exact) {
    this(new HashSet<>(exact), new ArrayList<>());
  }

  FlagState copy() {
    return new FlagState(new HashSet<>(flags), new ArrayList<>(pending));
  }

  boolean isExact(Expr value) {
    return pending.isEmpty() && holds(value);
  }

  boolean holds(Expr value) {
    return value instanceof Place.Var whole && flags.contains(whole.variable());
  }

  /** Whether a write to the variable would change the condition that is pending. */
  boolean awaits(Variable variable) {
    return !pending.isEmpty()
        && pending
            .get(0)
            .condition()
            .contains(part -> part instanceof Place.Named read && read.variable() == variable);
  }

  /** The form in which conditions are compared. */
  static Expr normal(Expr condition) {
    if (condition instanceof Expr.Unary not) {
      Expr inner = normal(not.operand());
      if (inner instanceof Expr.Truth known) {
        return new Expr.Truth(!known.value());
      }
      return inner instanceof Expr.Unary twice ? twice.operand() : Expr.not(inner);
    }
    return Shapes.of(condition);
  }
}
