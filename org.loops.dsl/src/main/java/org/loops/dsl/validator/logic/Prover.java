package org.loops.dsl.validator.logic;

import java.util.List;
import java.util.Optional;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;

/** Decides claims, under a guard and the assumptions. It says yes only with a proof. */
public final class Prover {
  /** How hard to try. */
  public enum Effort {
    /** For a question whose answer is often no, and whose no costs little. */
    GUESS,
    /** For an obligation. */
    FULL
  }

  private final Logic logic;

  Prover(Logic logic) {
    this.logic = logic;
  }

  public boolean proves(Guard guard, Term claim, Effort effort) {
    if (isEvident(guard, claim)) {
      return true;
    }
    Circuit circuit = new Circuit(logic);
    circuit.require(guard.term());
    circuit.require(claim.not());
    for (Assumptions.Assumption each : logic.assumptions().all()) {
      circuit.require(each.guard().term().not().or(each.fact()));
    }
    return circuit.isUnsatisfiable(effort == Effort.FULL ? 20_000 : 2_000);
  }

  /** Whether the claim follows from the shape of the guard, or is assumed as it stands. */
  public boolean isEvident(Guard guard, Term claim) {
    return logic.assumptions().has(guard, claim)
        || logic.findGuard(claim).filter(guard::implies).isPresent();
  }

  /** The part of {@link #provesSame} that takes no search. */
  public boolean isEvidentlySame(Guard guard, Term source, Term target) {
    Term left = logic.under(guard, source);
    Term right = logic.under(guard, target);
    return left.equals(right)
        || guard.isNever()
        || (ByteArrays.isArray(left)
            && (left.equals(logic.arrays().undefined())
                || left.equals(logic.arrays().erase(right))));
  }

  /** Whether no execution gets where the guard holds. */
  public boolean refutes(Guard guard, Effort effort) {
    return proves(guard, Term.FALSE, effort);
  }

  /**
   * Whether a source's word or array has the value of a target's, but for its undefined bytes. Of
   * an array only the first so many bytes count, or all if that number is 0.
   */
  public boolean provesSame(Guard guard, Term source, Term target, int bytes, Effort effort) {
    Term left = logic.under(guard, source);
    Term right = logic.under(guard, target);
    if (isEvidentlySame(guard, left, right)) {
      return true;
    }
    if (!ByteArrays.isArray(left)) {
      return proves(guard, left.equalTo(right), effort);
    }
    Optional<ByteArrays.Write> one = logic.arrays().lastWrite(left);
    Optional<ByteArrays.Write> other = logic.arrays().lastWrite(right);
    if (one.isPresent() && other.isPresent() && one.get().bytes() == other.get().bytes()) {
      ByteArrays.Write s = one.get();
      ByteArrays.Write t = other.get();
      if (s.content().bits() == t.content().bits()
          && provesSame(guard, s.offset(), t.offset(), 0, effort)
          && provesSame(guard, s.content(), t.content(), s.bytes(), effort)
          && provesSame(guard, s.before(), t.before(), bytes, effort)) {
        return true;
      }
    }
    for (Term side : List.of(left, right)) {
      if (side.op() == Op.SELECT) {
        Guard then = logic.guard(side.operand(0));
        return provesSame(guard.and(then), left, right, bytes, effort)
            && provesSame(guard.andNot(then), left, right, bytes, effort);
      }
    }
    return refutes(guard, effort);
  }
}
