package org.loops.dsl.validator.logic.rules;

import static java.math.BigInteger.ONE;

import java.math.BigInteger;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.TermPool;

/**
 * Gives a pool one term for each linear sum, and one for each equation between such. Whichever of
 * {@code p + 8 * (i + 1)} and {@code (i << 3) + p + 8} is built first stands for both, and so it is
 * with {@code n - 1 == 0} and {@code n == 1}. This must be the pool's last rule. Trusted.
 */
public final class Sums implements TermPool.Rule {
  /** A longer sum is not opened any further, so that each step takes constant time. */
  private static final int LONGEST = 12;

  private final Map<Term, LinearSum> sums = new HashMap<>();
  private final Map<LinearSum, Term> terms = new HashMap<>();
  private final Map<LinearSum, Term> equations = new HashMap<>();

  public LinearSum of(Term term) {
    LinearSum sum = sums.get(term);
    return sum != null ? sum : LinearSum.of(term);
  }

  @Override
  public Optional<Term> apply(Term term) {
    if (term.op() == Op.EQUAL) {
      return equation(term);
    }
    Optional<LinearSum> opened = term.bits() > 1 ? opened(term) : Optional.empty();
    if (opened.isEmpty() || opened.get().factors().size() > LONGEST) {
      return Optional.empty();
    }
    LinearSum sum = opened.get();
    if (sum.factors().isEmpty()) {
      return Optional.of(Term.constant(sum.constant(), sum.bits()));
    }
    Term first = sum.factors().keySet().iterator().next();
    if (sum.equals(LinearSum.of(first))) {
      return Optional.of(first);
    }
    Term known = terms.putIfAbsent(sum, term);
    if (known == null) {
      sums.put(term, sum);
    }
    return Optional.ofNullable(known);
  }

  private Optional<LinearSum> opened(Term term) {
    Term left = term.operand(0);
    Term right = term.operand(term.operands().size() - 1);
    return switch (term.op()) {
      case ADD -> Optional.of(of(left).plus(of(right), ONE));
      case SUBTRACT -> Optional.of(of(left).minus(of(right)));
      case SELECT ->
          right.isConstant() && term.operand(1).isConstant()
              ? Optional.of(
                  of(right)
                      .plus(
                          of(left.resize(term.bits(), false)),
                          term.operand(1).subtract(right).value()))
              : Optional.empty();
      case NOT -> Optional.of(of(Term.constant(-1, term.bits())).minus(of(left)));
      case MULTIPLY ->
          right.isConstant() ? Optional.of(of(left).times(right.value())) : Optional.empty();
      case SHIFT_LEFT ->
          right.isConstant() && right.value().compareTo(BigInteger.valueOf(term.bits())) < 0
              ? Optional.of(of(left).times(ONE.shiftLeft(right.value().intValue())))
              : Optional.empty();
      default -> Optional.empty();
    };
  }

  private Optional<Term> equation(Term term) {
    LinearSum difference = of(term.operand(0)).minus(of(term.operand(1)));
    if (difference.factors().isEmpty()) {
      return Optional.of(Term.truth(difference.constant().signum() == 0));
    }
    Term known = equations.putIfAbsent(difference, term);
    equations.putIfAbsent(difference.times(ONE.negate()), term);
    return Optional.ofNullable(known);
  }
}
