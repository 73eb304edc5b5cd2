package org.loops.dsl.validator.logic;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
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

  /** A chain of no more words is as well compared whole. */
  private static final int FEW = 2;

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

  /** Whether two chains join words that are equal in pairs. */
  static boolean agree(
      Term one, Term other, ProofBudget budget, Partners partners, BiPredicate<Term, Term> proof) {
    for (Reordering kind : values()) {
      if (!kind.joined(one).isEmpty() && !kind.joined(other).isEmpty()) {
        Set<Term> mine = kind.members(one, budget);
        Set<Term> theirs = kind.members(other, budget);
        kind.dropConstants(mine, theirs);
        if (mine.size() > FEW
            && (kind.pairUp(mine, theirs, partners, proof)
                || kind.agreeInGroups(mine, theirs, proof))) {
          return true;
        }
      }
    }
    return false;
  }

  /** Only to {@code ^} does it matter how often a word is there. */
  private boolean pairUp(
      Set<Term> mine, Set<Term> theirs, Partners partners, BiPredicate<Term, Term> proof) {
    Set<Term> open = new LinkedHashSet<>(Sets.difference(theirs, mine));
    for (Term word : Sets.difference(mine, theirs)) {
      Optional<Term> partner =
          Stream.of(open, this == XOR ? Set.<Term>of() : theirs)
              .flatMap(candidates -> partners.of(word, candidates).stream())
              .filter(each -> proof.test(word, each))
              .findFirst();
      if (partner.isEmpty()) {
        return false;
      }
      open.remove(partner.get());
    }
    return open.stream()
        .allMatch(
            word ->
                this != XOR
                    && partners.of(word, mine).stream().anyMatch(each -> proof.test(each, word)));
  }

  /**
   * Compares what comes from the same loads, as where a word is tested byte by byte. What comes
   * from none is part of each group, which only {@code ^} minds.
   */
  private boolean agreeInGroups(Set<Term> mine, Set<Term> theirs, BiPredicate<Term, Term> proof) {
    Set<Term> open = Sets.symmetricDifference(mine, theirs).immutableCopy();
    Set<Term> loaded = ImmutableSet.copyOf(Sets.filter(open, word -> !Cones.loads(word).isEmpty()));
    Collection<Collection<Term>> groups =
        Multimaps.index(loaded, Cones.groups(loaded)::apply).asMap().values();
    return (this != XOR || loaded.size() == open.size())
        && groups.size() > 1
        && groups.stream()
            .map(group -> Sets.union(ImmutableSet.copyOf(group), Sets.difference(open, loaded)))
            .allMatch(group -> proof.test(chain(group, mine), chain(group, theirs)));
  }

  private Term chain(Set<Term> group, Set<Term> side) {
    Term neutral = neutral(group.iterator().next().bits());
    return Sets.intersection(group, side).stream().reduce(this::join).orElse(neutral);
  }

  private Term neutral(int bits) {
    WordRange all = WordRange.whole(bits, op.isSigned());
    return Term.constant(falls ? all.max() : all.min(), bits);
  }

  /**
   * If both words are one value once any of many conditions has held, and another until then: for
   * each, the condition that none has.
   */
  static Optional<List<Term>> conditions(Term one, Term other) {
    for (Term value : other.op() == Op.SELECT ? other.operands().subList(1, 3) : List.<Term>of()) {
      List<Term> mine = unless(value, one);
      List<Term> theirs = unless(value, other);
      if (mine.get(1).equals(theirs.get(1))) {
        return Optional.of(List.of(mine.get(0), theirs.get(0)));
      }
    }
    return Optional.empty();
  }

  /** A condition under which the choice is not for that value, and what it is for then. */
  private static List<Term> unless(Term value, Term choice) {
    Term condition = Term.TRUE;
    Term rest = choice;
    while (rest.op() == Op.SELECT && rest.operands().subList(1, 3).contains(value)) {
      boolean isFirst = rest.operand(1).equals(value);
      condition = condition.and(isFirst ? rest.operand(0).not() : rest.operand(0));
      rest = rest.operand(isFirst ? 2 : 1);
    }
    return List.of(condition, rest);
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
  List<Term> joined(Term term) {
    if (term.op() != Op.ZERO_EXTEND && term.op() != Op.SIGN_EXTEND) {
      return joined(term, term.bits(), false);
    }
    Term inner = term.operand(0);
    List<Term> both = joined(inner, term.bits(), term.op().isSigned());
    // What is never negative is always extended with zeros, though its operands may be.
    return both.isEmpty() && inner.range(true).min().signum() >= 0
        ? joined(inner, term.bits(), true)
        : both;
  }

  private List<Term> joined(Term inner, int bits, boolean signed) {
    if (this == XOR && inner.op() == Op.NOT) {
      return List.of(
          inner.operand(0).resize(bits, signed),
          Term.constant(-1, inner.bits()).resize(bits, signed));
    }
    if (inner.op() != (op.isBitwise() ? op : Op.SELECT)) {
      return List.of();
    }
    int last = inner.operands().size() - 1;
    Term one = inner.operand(last - 1).resize(bits, signed);
    Term other = inner.operand(last).resize(bits, signed);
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
    Term constant = neutral(chain.bits());
    Set<Term> members = new LinkedHashSet<>();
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

  /** Takes out each constant that does nothing, since a word of either chain lies beyond it. */
  private void dropConstants(Set<Term> mine, Set<Term> theirs) {
    List<Term> words =
        Sets.union(mine, theirs).stream().filter(each -> !each.isConstant()).toList();
    for (Set<Term> side : List.of(mine, theirs)) {
      side.removeIf(
          each ->
              each.isConstant()
                  && (each.equals(neutral(each.bits()))
                      || words.stream().anyMatch(word -> absorbs(word, each))));
    }
  }

  /** Whether the word is its own extreme with the constant, whatever its value. */
  private boolean absorbs(Term word, Term constant) {
    WordRange range = word.range(op.isSigned());
    Term nearest = Term.constant(falls ? range.max() : range.min(), word.bits());
    return !op.isBitwise() && join(nearest, constant).equals(nearest);
  }

  private Term join(Term one, Term other) {
    if (op.isBitwise()) {
      return one.apply(op, other);
    }
    return falls ? one.min(other, op.isSigned()) : one.max(other, op.isSigned());
  }
}
