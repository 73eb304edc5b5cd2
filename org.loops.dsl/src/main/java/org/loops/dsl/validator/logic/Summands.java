package org.loops.dsl.validator.logic;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
  private static final int FEW = 4;

  private final ProofBudget budget;
  private final boolean opensChoices;
  private final Map<Term, Term> factors = new LinkedHashMap<>();
  private final TreeMap<Term, Term> pending = new TreeMap<>(Comparator.comparingInt(Term::id));

  private final Term zero;
  private Term constant;
  private boolean hasCancelled;
  private boolean isShortened;

  Summands(Term one, Term other, ProofBudget budget) {
    this(one, other, budget, true);
  }

  private Summands(Term one, Term other, ProofBudget budget, boolean opensChoices) {
    this.budget = budget;
    this.opensChoices = opensChoices;
    zero = Term.constant(0, one.bits());
    constant = zero;
    add(one, zero.add(1));
    add(other, zero.add(-1));
    while (!pending.isEmpty()) {
      budget.spend(1);
      Map.Entry<Term, Term> last = pending.pollLastEntry();
      if (last.getValue().is(0)) {
        hasCancelled = true;
      } else {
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
    } else if ((term.op() == Op.MULTIPLY || term.op() == Op.SHIFT_LEFT)
        && term.operand(1).isConstant()) {
      add(term.operand(0), factor.apply(term.op(), term.operand(1)));
    } else if ((term.op() == Op.ZERO_EXTEND || term.op() == Op.SIGN_EXTEND)
        && isExactSum(term.operand(0), term.op().isSigned())) {
      for (Term part : term.operand(0).operands()) {
        add(part.resize(term.bits(), term.op().isSigned()), factor);
      }
    } else if (term.op() == Op.SIGN_EXTEND && term.operand(0).bits() == 1) {
      add(term.operand(0).resize(term.bits(), false), factor.negate());
    } else if (term.op() == Op.SHIFT_RIGHT
        && term.operand(0).op().isBitwise()
        && term.bits() == Long.SIZE
        && term.operand(1).is(Integer.SIZE)) {
      // Two lanes have been worked on as one word.
      add(term.operand(0).lane(Integer.SIZE, 1).resize(Long.SIZE, false), factor);
    } else if (term.op() != Op.SELECT || !opensChoices || !addsConditionally(term, factor)) {
      factors.merge(term, factor, Term::add);
    }
  }

  /** A choice between a sum and that sum with a little more is the sum, plus that or nothing. */
  private boolean addsConditionally(Term choice, Term factor) {
    Summands step = new Summands(choice.operand(1), choice.operand(2), budget, false);
    if (!step.hasCancelled || step.isLong()) {
      return false;
    }
    boolean isFirstMore =
        step.factors.isEmpty()
            ? choice.operand(1).id() > choice.operand(2).id()
            : new Summands(choice.operand(1), zero, budget, false)
                .factors
                .keySet()
                .containsAll(step.factors.keySet());
    Term sign =
        zero.add(step.factors.values().stream().anyMatch(each -> each.isNegative().is(0)) ? 1 : -1);
    Term amount = step.constant.multiply(sign);
    for (Map.Entry<Term, Term> each : step.factors.entrySet()) {
      amount = each.getKey().multiply(each.getValue().multiply(sign)).add(amount);
    }
    add(choice.operand(isFirstMore ? 2 : 1), factor);
    add(
        choice.operand(0).select(isFirstMore ? amount : zero, isFirstMore ? zero : amount),
        factor.multiply(isFirstMore ? sign : sign.negate()));
    return true;
  }

  private static boolean isExactSum(Term sum, boolean signed) {
    return sum.op() == Op.ADD
        && sum.operand(0).range(signed).plus(sum.operand(1).range(signed)).fits(sum.bits(), signed);
  }

  /** Takes out each two terms with opposite factors that it can prove equal. */
  void cancelPairs(Partners partners, BiPredicate<Term, Term> proof) {
    for (Term term : List.copyOf(factors.keySet())) {
      Term factor = factors.get(term);
      if (factor != null && factor.isNegative().is(0)) {
        Set<Term> opposite = Maps.filterValues(factors, factor.negate()::equals).keySet();
        Optional<Term> partner =
            partners.of(term, opposite).stream().filter(each -> proof.test(term, each)).findFirst();
        if (partner.isEmpty()) {
          return;
        }
        isShortened = factors.keySet().removeAll(List.of(term, partner.get()));
      }
    }
  }

  /** Whether it has more terms than a question can take at once. */
  boolean isLong() {
    return factors.size() > FEW;
  }

  /**
   * Whether the sample's constants for the groups are proved, unless that is the whole question.
   */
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
      if ((groups.size() == 1 && !isShortened && !hasCancelled)
          || !proof.test(above, below.add(difference))) {
        return false;
      }
      total = total.add(difference);
    }
    return total.is(0);
  }
}
