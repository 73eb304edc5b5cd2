package org.loops.dsl.checks.secrets;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Shapes;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;

/** What is known of the misspeculation flags at one point. */
final class FlagState {
  /** A condition that is known to hold, unless the processor has mispredicted that statement. */
  record Pending(Expr condition, Statement branch) {}

  /** The variables that were exact before the pending branch, if there is one. */
  private final Set<Variable> flags;

  /** The branch just taken, which {@code #update_msf} has yet to repeat. */
  private Optional<Pending> pending = Optional.empty();

  private boolean isReached = true;

  FlagState(Collection<Variable> exact) {
    flags = new HashSet<>(exact);
  }

  FlagState copy() {
    FlagState copy = new FlagState(List.of());
    copy.become(this);
    return copy;
  }

  void become(FlagState other) {
    flags.clear();
    flags.addAll(other.flags);
    pending = other.pending;
    isReached = other.isReached;
  }

  Set<Variable> flags() {
    return flags;
  }

  Optional<Pending> pending() {
    return pending;
  }

  Optional<Expr> pendingCondition() {
    return pending.map(Pending::condition);
  }

  void await(Expr condition, Statement branch) {
    pending = Optional.of(new Pending(normal(condition), branch));
  }

  void clear() {
    flags.clear();
    pending = Optional.empty();
  }

  boolean isReached() {
    return isReached;
  }

  void cutOff() {
    isReached = false;
  }

  boolean isExact(Expr value) {
    return pending.isEmpty() && holds(value);
  }

  boolean holds(Expr value) {
    return value instanceof Place.Var whole && flags.contains(whole.variable());
  }

  /** The pending branch, if a write to the variable would change its condition. */
  Optional<Statement> branchOn(Variable variable) {
    Predicate<Expr> isRead =
        part -> part instanceof Place.Named read && read.variable() == variable;
    return pending.filter(each -> each.condition().contains(isRead)).map(Pending::branch);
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

  @Override
  public boolean equals(Object object) {
    return object instanceof FlagState other
        && isReached == other.isReached
        && flags.equals(other.flags)
        && pendingCondition().equals(other.pendingCondition());
  }

  @Override
  public int hashCode() {
    return Objects.hash(isReached, flags, pendingCondition());
  }
}
