package org.loops.dsl.checks.safety;

import java.math.BigInteger;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.loops.dsl.checks.safety.domain.Facts;
import org.loops.dsl.checks.safety.domain.Interval;
import org.loops.dsl.checks.safety.domain.LinearForm;
import org.loops.dsl.checks.safety.domain.Unknown;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Variable;

/**
 * Tells which argument an address is reached from. Jasmin's types do not say what is a pointer, so
 * this is a guess. Any choice gives a true range, and the right one a readable range.
 *
 * @param candidates the arguments that are as wide as an address, in order
 * @param named those that the user has called pointers
 */
record Pointers(int bits, Interval small, List<Unknown> candidates, Set<String> named) {
  /**
   * Prefers an argument that the user has named, then one that is not small, then one in {@code
   * head}, which is the value of the address's leftmost variable.
   */
  Optional<Unknown> baseOf(LinearForm address, LinearForm head, Facts facts) {
    Interval nearby = Interval.ofWord(bits - 1, true);
    Predicate<Unknown> isSmall = each -> facts.provesWithin(LinearForm.of(each), small);
    boolean isLow = facts.provesWithin(address, small);
    Comparator<Unknown> likeliest =
        Comparator.<Unknown, Boolean>comparing(each -> !named.contains(each.toString()))
            .thenComparing(isSmall::test)
            .thenComparing(each -> !head.factor(each).equals(BigInteger.ONE))
            .thenComparing(facts::mentions);
    return candidates.stream()
        .filter(each -> address.factor(each).equals(BigInteger.ONE))
        // `p & 7` is a small number, and no address derived from `p`.
        .filter(each -> !isLow || isSmall.test(each))
        .min(likeliest)
        .or(
            () ->
                candidates.stream()
                    .filter(each -> !facts.provesWithin(LinearForm.of(each), nearby))
                    .filter(each -> facts.provesWithin(address.minus(LinearForm.of(each)), nearby))
                    .min(likeliest));
  }

  /** The leftmost variable of an address, which by custom is the pointer. */
  static Optional<Variable> headOf(Expr address) {
    Expr first = address;
    while (first instanceof Expr.Binary || first instanceof Expr.Convert) {
      first = first.operands().get(0);
    }
    return first instanceof Place.Var whole ? Optional.of(whole.variable()) : Optional.empty();
  }
}
