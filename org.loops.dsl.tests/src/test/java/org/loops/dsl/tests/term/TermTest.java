package org.loops.dsl.tests.term;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Simplification;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.TermPool;

/** The rules, the ranges and the known bits are right for all values of narrow words. */
class TermTest {
  @Test
  void eachRuleHoldsOnAllTermsOfTwoOperations() {
    RuleProofs proofs = new RuleProofs(2, List.of(Simplification.values()));
    TermSupply.ofTwoOperations(proofs.variables());

    assertEachRuleWasUsed(proofs);
  }

  @Test
  void eachRuleHoldsOnDeeperTerms() {
    Random random = new Random(Long.getLong("seed", 1));
    RuleProofs proofs = new RuleProofs(3, List.of(Simplification.values()));
    for (int round = 0; round < 60; round++) {
      TermSupply.random(proofs.variables(), 8, random, term -> true);
    }

    assertEachRuleWasUsed(proofs);
  }

  @Test
  void aWrongRuleIsFound() {
    TermPool.Rule wrong =
        term -> term.op() == Op.DIVIDE ? Optional.of(Term.constant(1, 2)) : Optional.empty();
    Term x = new RuleProofs(2, List.of(wrong)).variables().get(0);

    assertThrows(AssertionError.class, () -> x.divide(x, false));
  }

  @Test
  void equalTermsAreOneObject() {
    TermPool pool = new TermPool();
    Term x = pool.variable("x", 64);
    Term y = pool.variable("x", 64);

    assertThat(x).isNotEqualTo(y);
    assertThat(x.add(y).add(1)).isSameInstanceAs(Term.constant(1, 64).add(y.add(x)));
    assertThat(Term.ofLanes(8, i -> x.lane(8, i))).isSameInstanceAs(x);
    assertThat(x.xor(y).xor(x.xor(y).xor(y))).isSameInstanceAs(y);
  }

  @Test
  void aDeepTermNeedsNoDeepStack() {
    Term x = new TermPool().variable("x", 32);
    Term sum = x;
    for (int count = 0; count < 20_000; count++) {
      sum = sum.multiply(x).add(count);
    }

    assertThat(sum.substitute(variable -> Term.constant(1, 32)))
        .isEqualTo(Term.constant(1 + 19_999L * 10_000, 32));
  }

  private static void assertEachRuleWasUsed(RuleProofs proofs) {
    for (Simplification rule : Simplification.values()) {
      assertWithMessage("uses of %s", rule).that(proofs.uses(rule)).isGreaterThan(0);
    }
  }
}
