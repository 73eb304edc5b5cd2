package org.loops.dsl.checks.safety.domain;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Turns the truth of a formula into facts.
 *
 * @param tested hears of each form that is compared with 0, since invariants resemble those
 */
public record Guards(Modular modular, Consumer<LinearForm> tested) {
  /** The cases in which the formula has that value. There are none if it cannot. */
  public List<Facts> assume(Facts facts, Formula formula, boolean value) {
    if (formula instanceof Formula.Known known) {
      return known.value() == value ? List.of(facts) : List.of();
    }
    if (formula instanceof Formula.Not negation) {
      return assume(facts, negation.operand(), !value);
    }
    if (formula instanceof Formula.And both) {
      List<Facts> cases = new ArrayList<>(value ? List.of() : assume(facts, both.left(), false));
      cases.addAll(inSequence(facts, both.left(), true, both.right(), value));
      return cases;
    }
    if (formula instanceof Formula.Differs sides) {
      List<Facts> cases = inSequence(facts, sides.left(), true, sides.right(), !value);
      cases.addAll(inSequence(facts, sides.left(), false, sides.right(), value));
      return cases;
    }
    if (formula instanceof Formula.Same same) {
      return zero(facts, difference(facts, same), value);
    }
    LinearForm form =
        formula instanceof Formula.Less less
            ? modular
                .read(less.right(), less.bits(), less.signed(), facts)
                .minus(modular.read(less.left(), less.bits(), less.signed(), facts))
                .plus(-1)
            : ((Formula.NonNegative) formula).form();
    tested.accept(form);
    return facts.assume(value ? form : form.complement()).stream().toList();
  }

  /** The value of the formula, if it has only one. */
  public Optional<Boolean> decide(Facts facts, Formula formula) {
    if (assume(facts, formula, false).isEmpty()) {
      return Optional.of(true);
    }
    return assume(facts, formula, true).isEmpty() ? Optional.of(false) : Optional.empty();
  }

  private List<Facts> inSequence(
      Facts facts, Formula first, boolean firstValue, Formula second, boolean secondValue) {
    List<Facts> cases = new ArrayList<>();
    assume(facts, first, firstValue)
        .forEach(each -> cases.addAll(assume(each, second, secondValue)));
    return cases;
  }

  /** An integer that is 0 exactly where the words are the same. */
  private LinearForm difference(Facts facts, Formula.Same same) {
    BigInteger modulus = BigInteger.ONE.shiftLeft(same.bits());
    LinearForm difference = Modular.cut(same.left().minus(same.right()), same.bits());
    Interval range = facts.range(difference);
    if (range.isFinite()) {
      BigInteger multiple = range.max().subtract(range.max().mod(modulus));
      if (range.isAtLeast(multiple.subtract(modulus).add(BigInteger.ONE))) {
        return difference.plus(multiple.negate());
      }
    }
    return modular
        .read(same.left(), same.bits(), false, facts)
        .minus(modular.read(same.right(), same.bits(), false, facts));
  }

  /** Assumes that a form is 0, or that it is not, which is an inequality if its sign is known. */
  private List<Facts> zero(Facts facts, LinearForm form, boolean value) {
    tested.accept(form);
    tested.accept(form.negated());
    Optional<Facts> result;
    if (value) {
      result = facts.assume(form).flatMap(each -> each.assume(form.negated()));
    } else if (facts.proves(form)) {
      result = facts.assume(form.plus(-1));
    } else if (form.size() == 1 && form.constant().signum() == 0 && !facts.proves(form.negated())) {
      // A signed word that is tested for 0 is likely a divisor.
      return Stream.of(form.plus(-1), form.complement())
          .flatMap(side -> facts.assume(side).stream())
          .toList();
    } else {
      result = facts.proves(form.negated()) ? facts.assume(form.complement()) : Optional.of(facts);
    }
    return result.stream().toList();
  }
}
