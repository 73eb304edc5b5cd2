package org.loops.dsl.validator.logic;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;

/**
 * The difference of two long sums, as a constant and multiples of other terms. It is 0 if each
 * group of those terms adds up to a constant, and the constants do so to 0. So a sum of 128 lanes
 * takes 128 small questions of one shape. Trusted, but any grouping is sound.
 */
final class Summands {
  private final Map<Term, Term> factors = new LinkedHashMap<>();
  private final TreeMap<Term, Term> pending = new TreeMap<>(Comparator.comparingInt(Term::id));
  private final Term zero;
  private Term constant;

  Summands(Term one, Term other, ProofBudget budget) {
    zero = Term.constant(0, one.bits());
    constant = zero;
    add(one, zero.add(1));
    add(other, zero.add(-1));
    while (!pending.isEmpty()) {
      budget.spend(1);
      Map.Entry<Term, Term> last = pending.pollLastEntry();
      if (!last.getValue().is(0)) {
        takeApart(last.getKey(), last.getValue());
      }
    }
  }

  private void add(Term term, Term factor) {
    if (term.isConstant()) {
      constant = constant.add(term.multiply(factor));
    } else {
      pending.merge(term, factor, Term::add);
    }
  }

  private void takeApart(Term term, Term factor) {
    if (term.op() == Op.ADD || term.op() == Op.SUBTRACT) {
      add(term.operand(0), factor);
      add(term.operand(1), term.op() == Op.ADD ? factor : factor.negate());
    } else if ((term.op() == Op.ZERO_EXTEND || term.op() == Op.SIGN_EXTEND)
        && isExactSum(term.operand(0), term.op().isSigned())) {
      for (Term part : term.operand(0).operands()) {
        add(part.resize(term.bits(), term.op().isSigned()), factor);
      }
    } else {
      factors.merge(term, factor, Term::add);
    }
  }

  private static boolean isExactSum(Term sum, boolean signed) {
    return sum.op() == Op.ADD
        && sum.operand(0).range(signed).plus(sum.operand(1).range(signed)).fits(sum.bits(), signed);
  }

  /** Whether there are several groups, and the sample's constants for them are proved. */
  boolean cancel(Sample sample, BiPredicate<Term, Term> proof) {
    Map<Term, List<Term>> groups = new LinkedHashMap<>();
    Function<Term, Term> leader = Cones.groups(factors.keySet());
    factors
        .keySet()
        .forEach(
            term -> groups.computeIfAbsent(leader.apply(term), key -> new ArrayList<>()).add(term));
    Term total = constant;
    for (List<Term> group : groups.values()) {
      Term above = zero;
      Term below = zero;
      for (Term term : group) {
        Term factor = factors.get(term);
        if (factor.isNegative().is(1)) {
          below = below.add(term.multiply(factor.negate()));
        } else {
          above = above.add(term.multiply(factor));
        }
      }
      Term difference = sample.value(above).subtract(sample.value(below));
      if (groups.size() == 1 || !proof.test(above, below.add(difference))) {
        return false;
      }
      total = total.add(difference);
    }
    return total.is(0);
  }
}
