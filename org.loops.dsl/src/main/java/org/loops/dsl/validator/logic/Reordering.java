package org.loops.dsl.validator.logic;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.WordRange;

/**
 * Compares long chains of one operation up to their order and their brackets: of "and", "or",
 * "exclusive or", minima or maxima. {@link Arithmetic} does the same for sums. Trusted.
 */
final class Reordering {
  /** A bitwise operation, or the comparison by which the lesser or the greater is chosen. */
  private record Kind(Op op, boolean greater) {}

  private Reordering() {}

  static boolean areSame(Term one, Term other, Budget budget) {
    return kind(one)
        .or(() -> kind(other))
        .filter(kind -> members(one, kind, budget).equals(members(other, kind, budget)))
        .isPresent();
  }

  /** The operands that are mere links of a chain that the term ends. */
  static List<Term> links(Term term) {
    Optional<Kind> kind = kind(term);
    return term.operands().stream()
        .filter(each -> kind.isPresent() && (each.bits() < term.bits() || kind(each).equals(kind)))
        .toList();
  }

  private static Optional<Kind> kind(Term term) {
    if (term.op().isBitwise()) {
      return Optional.of(new Kind(term.op(), false));
    }
    if (term.op() == Op.SELECT) {
      Term condition = term.operand(0);
      Term then = term.operand(1);
      Term otherwise = term.operand(2);
      for (Op less : List.of(Op.LESS, Op.SIGNED_LESS)) {
        Term below = then.apply(less, otherwise);
        Term above = otherwise.apply(less, then);
        if (condition.equals(below) || condition.equals(above.not())) {
          return Optional.of(new Kind(less, false));
        }
        if (condition.equals(above) || condition.equals(below.not())) {
          return Optional.of(new Kind(less, true));
        }
      }
    }
    return Optional.empty();
  }

  /** What the chain joins. Its constants are joined already, and the neutral one is left out. */
  private static Set<Term> members(Term chain, Kind kind, Budget budget) {
    Term neutral = neutral(kind, chain.bits());
    Term constant = neutral;
    Set<Term> members = new HashSet<>();
    TreeSet<Term> pending = new TreeSet<>(Comparator.comparingInt(Term::id));
    List<Term> found = List.of(chain);
    while (true) {
      budget.spend(1);
      for (Term term : found) {
        if (term.isConstant()) {
          constant = joined(kind, constant, term);
        } else if (!pending.add(term) && kind.op() == Op.XOR) {
          pending.remove(term);
        }
      }
      if (pending.isEmpty()) {
        members.add(constant);
        return members;
      }
      Term last = pending.pollLast();
      if (kind(last).equals(Optional.of(kind))) {
        found = last.operands().subList(last.operands().size() - 2, last.operands().size());
      } else {
        found = List.of();
        members.add(last);
      }
    }
  }

  private static Term neutral(Kind kind, int bits) {
    WordRange all = WordRange.whole(bits, kind.op().isSigned());
    boolean isTop = kind.op() == Op.AND || (kind.op().isComparison() && !kind.greater());
    return Term.constant(isTop ? all.max() : all.min(), bits);
  }

  private static Term joined(Kind kind, Term one, Term other) {
    if (kind.op().isBitwise()) {
      return one.apply(kind.op(), other);
    }
    boolean signed = kind.op().isSigned();
    return kind.greater() ? one.max(other, signed) : one.min(other, signed);
  }
}
