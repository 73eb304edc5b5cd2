package org.loops.dsl.validator.logic.solver;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.TermPool;
import org.loops.dsl.term.WordRange;
import org.loops.dsl.tests.term.RuleProofs;
import org.loops.dsl.tests.term.TermSupply;
import org.loops.dsl.validator.logic.ProofBudget;

/** The two decision procedures, against all values of two narrow variables. */
class SolversTest {
  private final Random random = new Random(Long.getLong("seed", 1));
  private final LongConsumer meter = new ProofBudget(Long.MAX_VALUE)::spend;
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
            .that(new Circuit(List.of(agrees.not()), meter).simulate())
            .isEqualTo(new Answer.Impossible());
        assertWithMessage("%s", term)
            .that(new Circuit(List.of(agrees), meter).simulate())
            .isInstanceOf(Answer.Possible.class);
      }
    }
  }

  @Test
  void gatesDecideRandomConditions() {
    check(150, term -> true, true, conditions -> new Circuit(conditions, meter).simulate());
    check(100, term -> true, true, conditions -> new Circuit(conditions, meter).solve(10_000));
  }

  @Test
  void arithmeticRefutesNothingThatCanHold() {
    check(
        400,
        term -> true,
        false,
        conditions -> new IntegerReading(conditions, meter).solve(100_000));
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
    check(400, isExact, true, conditions -> new IntegerReading(conditions, meter).solve(5_000_000));
  }

  /** Products and remainders are shared only from eight bits on, which brute force cannot reach. */
  @Test
  void arithmeticRefutesNoValuesThatWideTermsTake() {
    for (int round = 0; round < 150 * Integer.getInteger("times", 1); round++) {
      TermPool own = new TermPool(List.of());
      List<Term> terms = new ArrayList<>(List.of(own.variable("x", 16), own.variable("y", 16)));
      Map<Term, Term> values = new HashMap<>();
      terms.forEach(variable -> values.put(variable, Term.constant(random.nextInt(), 16)));
      List<Term> conditions = new ArrayList<>();
      for (int count = 0; count < 6; count++) {
        int bits = 8 << random.nextInt(3);
        Term left = terms.get(random.nextInt(terms.size())).resize(bits, random.nextBoolean());
        Term right = terms.get(random.nextInt(2)).resize(bits, random.nextBoolean());
        Term product =
            left.multiply(random.nextInt(3) == 0 ? Term.constant(random.nextInt(), bits) : right);
        terms.add(
            List.of(product, product.lane(bits / 2, 1), left.subtract(product))
                .get(random.nextInt(3)));
      }
      terms.forEach(term -> conditions.add(term.equalTo(term.substitute(values::get))));

      assertWithMessage("%s", conditions)
          .that(new IntegerReading(conditions, meter).solve(20_000))
          .isNotEqualTo(new Answer.Impossible());
    }
  }

  @Test
  void aVariableStaysInItsRange() {
    Term x = pool.variable("x", 8, WordRange.of(-2, 3));
    for (int value = -4; value < 6; value++) {
      List<Term> conditions = List.of(x.equalTo(value));
      for (Answer answer :
          List.of(
              new Circuit(conditions, meter).simulate(),
              new IntegerReading(conditions, meter).solve(1000))) {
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
            .that(
                Term.concat(conditions)
                    .substitute(each -> Term.constant(possible.values().get(each), each.bits()))
                    .is(-1))
            .isTrue();
      }
    }
    assertThat(refuted).isGreaterThan(rounds / 5);
  }
}
