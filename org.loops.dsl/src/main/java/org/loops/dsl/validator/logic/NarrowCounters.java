package org.loops.dsl.validator.logic;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.solver.Suitability;

/**
 * Guesses that a narrow counter does not wrap, so that addresses made from it lie at constant
 * distances: {@code (u64) (i + 5)} may be {@code (u64) (i + 2) + 3}. Not trusted.
 */
final class NarrowCounters {
  /** So many earlier values of one counter are offered. */
  private static final int MOST = 2;

  private record Family(Op extension, Map<Term, BigInteger> factors) {}

  private final Logic logic;
  private final ListMultimap<Family, Term> earlier = ArrayListMultimap.create();

  NarrowCounters(Logic logic) {
    this.logic = logic;
  }

  /** Offers the term such sums, until one is accepted. */
  void offer(Term term, Predicate<Term> isAccepted) {
    if ((term.op() != Op.ZERO_EXTEND && term.op() != Op.SIGN_EXTEND)
        || term.bits() < ByteArrays.OFFSET_BITS
        || term.operand(0).bits() < Byte.SIZE
        || term.operand(0).bits() > Long.SIZE
        || !Cones.nearest(term, Relevance.REACH).stream().allMatch(Suitability::isLinear)) {
      return;
    }
    List<Term> family = earlier.get(new Family(term.op(), logic.sum(term.operand(0)).factors()));
    for (Term other : Iterables.limit(Lists.reverse(family), MOST)) {
      Term sum = other.add(logic.distance(term.operand(0), other.operand(0)).orElse(0));
      if (other.bits() == term.bits() && (sum.equals(term) || isAccepted.test(sum))) {
        return;
      }
    }
    family.add(term);
  }
}
