package org.loops.dsl.validator.logic.solver;

import java.util.Collection;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;

/** Which procedure suits a question. Not trusted. */
public final class Suitability {
  /** With fewer conflicts than this, the SAT solver decides nothing about wide sums. */
  private static final int CONFLICTS_FOR_SUMS = 1000;

  private Suitability() {}

  /** Gates are no use for many products, and a guess about wide counters is not worth them. */
  static boolean ofGates(Collection<Term> parts, Solver.Limits limits) {
    long gates = 0;
    for (Term part : parts) {
      gates +=
          switch (part.op()) {
            case MULTIPLY -> (long) part.bits() * (part.operand(1).isConstant() ? 8 : part.bits());
            case DIVIDE, REMAINDER, SIGNED_DIVIDE, SIGNED_REMAINDER ->
                (long) part.bits() * part.bits();
            default -> Math.min(part.bits(), Long.SIZE);
          };
    }
    return gates <= 50L * limits.conflicts()
        && (limits.conflicts() >= CONFLICTS_FOR_SUMS
            || parts.stream().anyMatch(part -> !isLinear(part))
            || parts.stream().allMatch(part -> part.bits() < Long.SIZE));
  }

  static boolean ofArithmetic(Collection<Term> parts) {
    return parts.stream().allMatch(Suitability::isLinear)
        && parts.stream().anyMatch(part -> part.bits() > Byte.SIZE);
  }

  /** Whether {@link IntegerReading} knows all about it, and with few unknowns. */
  public static boolean isLinear(Term term) {
    return switch (term.op()) {
      case CONSTANT, VARIABLE, NOT, ADD, SUBTRACT, SELECT, ZERO_EXTEND, SIGN_EXTEND -> true;
      case EQUAL, LESS, SIGNED_LESS -> true;
      case EXTRACT -> term.low() == 0;
      case AND, OR, XOR ->
          term.bits() == 1 || (term.op() == Op.AND && term.operand(1).isConstant());
      case MULTIPLY, DIVIDE, REMAINDER, SIGNED_DIVIDE, SIGNED_REMAINDER ->
          term.bits() > Short.SIZE && term.operand(1).isConstant();
      case SHIFT_LEFT, SHIFT_RIGHT, SIGNED_SHIFT_RIGHT -> term.operand(1).isConstant();
      default -> false;
    };
  }
}
