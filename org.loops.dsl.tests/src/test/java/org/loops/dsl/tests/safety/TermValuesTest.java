package org.loops.dsl.tests.safety;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.loops.dsl.checks.safety.domain.AbstractState;
import org.loops.dsl.checks.safety.domain.Facts;
import org.loops.dsl.checks.safety.domain.Formula;
import org.loops.dsl.checks.safety.domain.Guards;
import org.loops.dsl.checks.safety.domain.Interval;
import org.loops.dsl.checks.safety.domain.LinearForm;
import org.loops.dsl.checks.safety.domain.Modular;
import org.loops.dsl.checks.safety.domain.TermValues;
import org.loops.dsl.checks.safety.domain.Unknown;
import org.loops.dsl.checks.safety.domain.Unknowns;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.tests.harness.Dice;

/** The form or the formula of a term must allow the value that the term folds to on constants. */
class TermValuesTest {
  private static final int CASES = 10 * Integer.getInteger("risky", 150);
  private static final long FIRST_SEED = Long.getLong("seed", 0);
  private static final List<Integer> TWO_BYTES = List.of(8, 8);

  @Test
  void aRandomTermMayHaveItsValueAtEachPoint() {
    for (long seed = FIRST_SEED; seed < FIRST_SEED + CASES; seed++) {
      Box box = new Box(seed);
      List<LinearForm> inputs =
          List.of(box.form(box.dice.oneOf(2, 100)), box.form(box.dice.oneOf(2, 40)));
      AbstractState path = new AbstractState(box.facts);
      TermValues values = new TermValues(box.unknowns, inputs, TWO_BYTES, path);
      Term word = word(values.inputs(), 3, box.dice);
      Term condition = condition(values.inputs(), 2, box.dice);
      LinearForm form = values.form(word);
      Formula formula = values.formula(condition);

      Map<Unknown, LinearForm> point = box.dice.among(box.points);
      UnaryOperator<Term> atPoint =
          input -> Term.constant(Box.value(inputs.get(values.inputs().indexOf(input)), point), 8);
      Facts here = box.at(path.facts(), point);
      Modular modular = new Modular(box.unknowns);
      Guards guards = new Guards(modular, tested -> {});
      LinearForm expected = LinearForm.of(word.substitute(atPoint).value());
      assertWithMessage("seed %s: %s", seed, word)
          .that(guards.assume(here, new Formula.Same(form, expected, 8), true))
          .isNotEmpty();
      assertWithMessage("seed %s: %s", seed, condition)
          .that(guards.assume(here, formula, condition.substitute(atPoint).is(1)))
          .isNotEmpty();
    }
  }

  @Test
  void linearTermsAreExactAndOthersHaveRanges() {
    Unknowns unknowns = new Unknowns(steps -> {}, Long.SIZE);
    LinearForm n = unknowns.count(Interval.of(0, 15));
    AbstractState path = new AbstractState(Facts.none());
    TermValues values = new TermValues(unknowns, List.of(n, LinearForm.of(2)), TWO_BYTES, path);
    Term x = values.inputs().get(0);
    Term y = values.inputs().get(1);

    assertThat(values.form(x.shiftLeft(y).subtract(y))).isEqualTo(n.times(4).plus(-2));
    assertThat(path.facts().range(values.form(x.apply(Op.COUNT_ONES))))
        .isEqualTo(Interval.of(0, 4));
    assertThat(values.isSure(x.add(y).lessThan(Term.constant(18, 8), false))).isTrue();
    assertThat(values.isSure(x.add(y).lessThan(Term.constant(17, 8), false))).isFalse();
  }

  private static Term word(List<Term> inputs, int depth, Dice dice) {
    if (depth == 0) {
      return dice.oneIn(4) ? Term.constant(dice.below(dice.oneOf(10, 256)), 8) : dice.among(inputs);
    }
    Term x = word(inputs, dice.below(depth), dice);
    Term y = word(inputs, dice.below(depth), dice);
    return switch (dice.below(12)) {
      case 0 ->
          x.apply(
              dice.oneOf(Op.NOT, Op.COUNT_ONES, Op.COUNT_LEADING_ZEROS, Op.COUNT_TRAILING_ZEROS));
      case 1 ->
          x.apply(
              dice.oneOf(Op.DIVIDE, Op.REMAINDER, Op.SIGNED_DIVIDE, Op.SIGNED_REMAINDER),
              y.or(Term.constant(1, 8)));
      case 2, 3 ->
          x.apply(
              dice.oneOf(Op.SHIFT_LEFT, Op.SHIFT_RIGHT, Op.SIGNED_SHIFT_RIGHT, Op.ROTATE_LEFT), y);
      case 4 -> condition(inputs, depth - 1, dice).select(x, y);
      case 5 -> condition(inputs, depth - 1, dice).resize(8, dice.toss());
      case 6 -> x.wideMultiply(y, dice.toss()).extract(dice.below(9), 8);
      case 7 ->
          Term.concat(List.of(x, dice.toss() ? y : x.shiftRight(Term.constant(7, 8), true)))
              .add(1)
              .extract(dice.below(9), 8);
      case 8 -> x.extract(dice.below(5), 4).resize(8, dice.toss());
      default -> x.apply(dice.oneOf(Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.AND, Op.OR, Op.XOR), y);
    };
  }

  private static Term condition(List<Term> inputs, int depth, Dice dice) {
    if (depth > 0 && dice.oneIn(3)) {
      return condition(inputs, depth - 1, dice)
          .apply(
              dice.oneOf(Op.AND, Op.OR, Op.XOR, Op.EQUAL),
              condition(inputs, depth - 1, dice).not());
    }
    Term x = word(inputs, depth, dice);
    return dice.oneIn(4)
        ? x.bit(dice.below(8))
        : x.apply(dice.oneOf(Op.EQUAL, Op.LESS, Op.SIGNED_LESS), word(inputs, depth, dice));
  }
}
