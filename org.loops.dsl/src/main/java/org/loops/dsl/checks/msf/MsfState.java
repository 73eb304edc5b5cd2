package org.loops.dsl.checks.msf;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Folding;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Shapes;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/** The msfs at one point, and the branch whose condition an {@code #update_msf} may repeat. */
final class MsfState {
  /** A condition that holds, unless the processor has mispredicted that statement. */
  private record Taken(Expr condition, Statement branch) {}

  private final MsfPolicy policy;
  private Map<Variable, Msf> msfs = new HashMap<>();

  /** The bools that only combine other bools, as after {@code c = !carry}. */
  private Map<Variable, Expr> definitions = new HashMap<>();

  private Optional<Taken> taken = Optional.empty();
  private boolean isReached = true;

  MsfState(MsfPolicy policy) {
    this.policy = policy;
  }

  MsfState copy() {
    MsfState copy = new MsfState(policy);
    copy.become(this);
    return copy;
  }

  private void become(MsfState other) {
    msfs = new HashMap<>(other.msfs);
    definitions = new HashMap<>(other.definitions);
    taken = other.taken;
    isReached = other.isReached;
  }

  void join(MsfState other) {
    if (!isReached) {
      become(other);
    } else if (other.isReached) {
      other.msfs.keySet().forEach(variable -> msfs.putIfAbsent(variable, Msf.NONE));
      msfs.replaceAll((variable, msf) -> msf.join(other.msfs.getOrDefault(variable, Msf.NONE)));
      definitions.entrySet().retainAll(other.definitions.entrySet());
      if (!condition().equals(other.condition())) {
        taken = taken.or(() -> other.taken);
        forgetBranch();
      }
    }
  }

  boolean isReached() {
    return isReached;
  }

  void cutOff() {
    isReached = false;
  }

  Msf of(Expr value) {
    return value instanceof Place.Var whole
        ? msfs.getOrDefault(whole.variable(), Msf.NONE)
        : Msf.NONE;
  }

  void set(Variable variable, Msf msf) {
    msfs.put(variable, msf);
  }

  void degradeAll(Statement cause, Msf.Status status) {
    Msf degraded = Msf.after(cause, status);
    msfs.replaceAll((variable, msf) -> msf.join(degraded));
  }

  void loseAll(Statement cause) {
    degradeAll(cause, Msf.Status.INVALID);
    taken = Optional.empty();
  }

  Optional<Statement> lastBranch() {
    return taken.map(Taken::branch);
  }

  /** The branch for which each msf needs an update before it can protect a value. */
  Optional<Statement> awaitedUpdate() {
    return policy.needsEveryUpdate() ? lastBranch() : Optional.empty();
  }

  void branch(Expr condition, Statement branch) {
    forgetBranch();
    taken = Optional.of(new Taken(normal(condition), branch));
  }

  /** From here on, no update can make up for the last branch. */
  private void forgetBranch() {
    awaitedUpdate().ifPresent(this::loseAll);
    taken = Optional.empty();
  }

  boolean repeatsCondition(Expr given) {
    Expr normal = normal(given);
    return condition().equals(Optional.of(normal))
        || (policy.comparesByValue() && normal.equals(new Expr.Truth(true)));
  }

  boolean conditionReads(Variable variable) {
    return taken.isPresent() && taken.get().condition().mentions(variable);
  }

  /** The variable gets a value that is no msf, unless {@link #set} follows. */
  void overwrite(Variable variable, Statement statement) {
    if (conditionReads(variable)) {
      forgetBranch();
    }
    if (variable.type() instanceof Type.Bool) {
      definitions.remove(variable);
      definitions.values().removeIf(value -> value.mentions(variable));
    }
    if (msfs.containsKey(variable)) {
      msfs.put(variable, Msf.after(statement, Msf.Status.INVALID));
    }
  }

  /** What to give to {@link #define} once the bool is overwritten with this value. */
  Optional<Expr> definition(Expr value) {
    return policy.comparesByValue()
            && value.type() instanceof Type.Bool
            && value.contains(part -> part instanceof Place)
            && !value.contains(part -> !(part.type() instanceof Type.Bool))
        ? Optional.of(normal(value))
        : Optional.empty();
  }

  void define(Variable bool, Expr definition) {
    if (!definition.mentions(bool)) {
      definitions.put(bool, definition);
    }
  }

  /**
   * A store through an address or a pointer may change any such load, since C may have passed the
   * same bytes under two names. Between a function's own arrays, the memory pass refuses that.
   */
  void storeIndirectly() {
    if (policy.comparesByValue()
        && condition().filter(each -> each.contains(MsfState::isIndirect)).isPresent()) {
      forgetBranch();
    }
  }

  static boolean isIndirect(Expr expr) {
    return expr instanceof Place.Memory
        || (expr instanceof Place.Named named && named.variable().storage().isPointer());
  }

  private Optional<Expr> condition() {
    return taken.map(Taken::condition);
  }

  /** The form in which conditions are compared. */
  private Expr normal(Expr condition) {
    if (condition instanceof Place.Var whole && definitions.containsKey(whole.variable())) {
      return definitions.get(whole.variable());
    }
    if (!(condition instanceof Expr.Unary not)) {
      return Shapes.of(condition);
    }
    Expr inner = normal(not.operand());
    return policy.comparesByValue() && inner instanceof Expr.Binary node && node.op().isComparison()
        ? new Expr.Binary(
            node.op().opposite(), node.left(), node.right(), node.operandType(), node.signed(), 1)
        : Folding.step(Expr.not(inner));
  }

  @Override
  public boolean equals(Object object) {
    return object instanceof MsfState other
        && isReached == other.isReached
        && msfs.equals(other.msfs)
        && definitions.equals(other.definitions)
        && condition().equals(other.condition());
  }

  @Override
  public int hashCode() {
    return Objects.hash(isReached, msfs, definitions, condition());
  }
}
