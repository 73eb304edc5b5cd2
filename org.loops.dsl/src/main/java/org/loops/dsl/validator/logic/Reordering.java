package org.loops.dsl.validator.logic;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.WordRange;

/**
 * Compares long chains of one operation up to their order, their brackets and the widths at which
 * they are taken. {@code IntegerReading} does the same for sums. Trusted.
 */
enum Reordering {
  AND(Op.AND, true),
  OR(Op.OR, false),
  XOR(Op.XOR, false),
  MINIMUM(Op.LESS, true),
  MAXIMUM(Op.LESS, false),
  SIGNED_MINIMUM(Op.SIGNED_LESS, true),
  SIGNED_MAXIMUM(Op.SIGNED_LESS, false);

  private final Op op;

  /** Whether it goes down from the greatest word, and not up from the least. */
  private final boolean falls;

  Reordering(Op op, boolean falls) {
    this.op = op;
    this.falls = falls;
  }

  static boolean areSame(Term one, Term other, ProofBudget budget) {
    return Arrays.stream(values())
        .filter(kind -> !kind.joined(one).isEmpty() || !kind.joined(other).isEmpty())
        .anyMatch(kind -> kind.members(one, budget).equals(kind.members(other, budget)));
  }

  /** The operands that are mere links of a chain that the term ends. */
  static List<Term> links(Term term) {
    List<Term> links = new ArrayList<>();
    for (Reordering kind : values()) {
      if (!kind.joined(term).isEmpty()) {
        term.operands().stream()
            .filter(each -> each.bits() == 1 ? term.bits() > 1 : !kind.joined(each).isEmpty())
            .forEach(links::add);
      }
    }
    return links;
  }

  /** The two words of which the term is this operation, or none. */
  private List<Term> joined(Term term) {
    boolean isExtended = term.op() == Op.ZERO_EXTEND || term.op() == Op.SIGN_EXTEND;
    Term inner = isExtended ? term.operand(0) : term;
    if (inner.op() != (op.isBitwise() ? op : Op.SELECT)) {
      return List.of();
    }
    int last = inner.operands().size() - 1;
    Term one = inner.operand(last - 1).resize(term.bits(), term.op().isSigned());
    Term other = inner.operand(last).resize(term.bits(), term.op().isSigned());
    if (op.isBitwise()) {
      return List.of(one, other);
    }
    Term low = falls ? one : other;
    Term high = falls ? other : one;
    Term condition = inner.operand(0);
    return condition.op().isComparison()
            && (condition.equals(low.apply(op, high))
                || condition.equals(high.apply(op, low).not()))
        ? List.of(one, other)
        : List.of();
  }

  /** What the chain joins, with one constant for all its constants. */
  private Set<Term> members(Term chain, ProofBudget budget) {
    WordRange all = WordRange.whole(chain.bits(), op.isSigned());
    Term constant = Term.constant(falls ? all.max() : all.min(), chain.bits());
    Set<Term> members = new HashSet<>();
    Set<Term> seen = new HashSet<>();
    Deque<Term> pending = new ArrayDeque<>(List.of(chain));
    while (!pending.isEmpty()) {
      budget.spend(1);
      Term term = pending.remove();
      if (term.isConstant()) {
        constant = join(constant, term);
      } else if (seen.add(term) && !joined(term).isEmpty()) {
        pending.addAll(joined(term));
      } else if (this == XOR && members.contains(term)) {
        members.remove(term);
      } else if (this == XOR || joined(term).isEmpty()) {
        members.add(term);
      }
    }
    members.add(constant);
    return members;
  }

  private Term join(Term one, Term other) {
    if (op.isBitwise()) {
      return one.apply(op, other);
    }
    return falls ? one.min(other, op.isSigned()) : one.max(other, op.isSigned());
  }
}
