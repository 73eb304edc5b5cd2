package org.loops.dsl.validator.logic;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.TermPool;
import org.loops.dsl.term.WordRange;
import org.loops.dsl.tests.term.RuleProofs;
import org.loops.dsl.tests.term.TermSupply;

/** The two decision procedures, against all values of two narrow variables. */
class SolversTest {
  private final Random random = new Random(Long.getLong("seed", 1));
  private final Budget budget = new Budget(Long.MAX_VALUE);
  private final TermPool pool = new TermPool(List.of());

  @Test
  void theGatesOfEachOperationComputeItsValueAndNoOther() {
    for (int bits : List.of(1, 3, 4)) {
      Term x = pool.variable("x", bits);
      Term y = pool.variable("y", bits);
      RuleProofs tables = new RuleProofs(x, y);
      Term pair = Term.concat(List.of(x, y));
      for (Term term : TermSupply.operations(x, y)) {
        Term agrees = Term.TRUE;
        for (int at = 0; at < 1 << (2 * bits); at++) {
          agrees = pair.equalTo(at).select(term.equalTo(tables.values(term).get(at)), agrees);
        }

        assertWithMessage("%s", term)
            .that(new Circuit(List.of(agrees.not()), budget).simulate())
            .isEqualTo(new Answer.Impossible());
        assertWithMessage("%s", term)
            .that(new Circuit(List.of(agrees), budget).simulate())
            .isInstanceOf(Answer.Possible.class);
      }
    }
  }

  @Test
  void gatesDecideRandomConditions() {
    check(150, term -> true, true, conditions -> new Circuit(conditions, budget).simulate());
    check(100, term -> true, true, conditions -> new Circuit(conditions, budget).solve(10_000));
  }

  @Test
  void arithmeticRefutesNothingThatCanHold() {
    check(
        400, term -> true, false, conditions -> new Arithmetic(conditions, budget).solve(100_000));
  }

  @Test
  void arithmeticDecidesLinearConditions() {
    Predicate<Term> isExact =
        term ->
            switch (term.op()) {
              case NOT, ADD, SUBTRACT, SELECT, EXTRACT, CONCAT, ZERO_EXTEND, SIGN_EXTEND -> true;
              case MULTIPLY,
                  DIVIDE,
                  SIGNED_DIVIDE,
                  REMAINDER,
                  SIGNED_REMAINDER,
                  SHIFT_LEFT,
                  SHIFT_RIGHT,
                  SIGNED_SHIFT_RIGHT ->
                  term.operand(1).isConstant() && !term.operand(1).is(0);
              default -> term.op().isComparison();
            };
    check(400, isExact, true, conditions -> new Arithmetic(conditions, budget).solve(5_000_000));
  }

  @Test
  void aVariableStaysInItsRange() {
    Term x = pool.variable("x", 8, WordRange.of(-2, 3));
    for (int value = -4; value < 6; value++) {
      List<Term> conditions = List.of(x.equalTo(value));
      for (Answer answer :
          List.of(
              new Circuit(conditions, budget).simulate(),
              new Arithmetic(conditions, budget).solve(1000))) {
        assertThat(answer instanceof Answer.Possible).isEqualTo(value >= -2 && value <= 3);
      }
    }
  }

  private void check(
      int rounds,
      Predicate<Term> isWanted,
      boolean isComplete,
      Function<List<Term>, Answer> solver) {
    int refuted = 0;
    for (int round = 0; round < rounds * Integer.getInteger("times", 1); round++) {
      TermPool own = new TermPool(List.of());
      List<Term> variables = List.of(own.variable("x", 4), own.variable("y", 4));
      List<Term> terms = TermSupply.random(variables, 6, random, isWanted);
      List<Term> conditions =
          IntStream.range(0, 3).mapToObj(at -> TermSupply.condition(terms, random)).toList();
      boolean canHold = new RuleProofs(variables.get(0), variables.get(1)).canHold(conditions);

      Answer answer = solver.apply(conditions);

      refuted += answer instanceof Answer.Impossible ? 1 : 0;
      if (canHold || isComplete) {
        assertWithMessage("%s", conditions)
            .that(answer instanceof Answer.Impossible)
            .isEqualTo(!canHold);
      }
      if (isComplete && answer instanceof Answer.Possible possible) {
        assertWithMessage("%s", conditions)
            .that(Sample.of(possible.values(), 0, budget).satisfies(conditions))
            .isTrue();
      }
    }
    assertThat(refuted).isGreaterThan(rounds / 5);
  }
}
