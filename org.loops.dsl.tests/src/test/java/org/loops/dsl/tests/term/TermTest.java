package org.loops.dsl.tests.term;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Simplification;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.TermPool;

/** The rules, the ranges and the known bits are right for all values of narrow words. */
class TermTest {
  private static final List<Op> UNARY =
      List.of(Op.NOT, Op.COUNT_ONES, Op.COUNT_LEADING_ZEROS, Op.COUNT_TRAILING_ZEROS);
  private static final List<Op> BINARY =
      List.of(
          Op.AND,
          Op.OR,
          Op.XOR,
          Op.ADD,
          Op.SUBTRACT,
          Op.MULTIPLY,
          Op.DIVIDE,
          Op.REMAINDER,
          Op.SIGNED_DIVIDE,
          Op.SIGNED_REMAINDER,
          Op.SHIFT_LEFT,
          Op.SHIFT_RIGHT,
          Op.SIGNED_SHIFT_RIGHT,
          Op.ROTATE_LEFT,
          Op.ROTATE_RIGHT,
          Op.EQUAL,
          Op.LESS,
          Op.SIGNED_LESS,
          Op.GATHER_BITS,
          Op.SCATTER_BITS);

  @Test
  void eachRuleHoldsOnAllTermsOfTwoOperations() {
    RuleProofs proofs = new RuleProofs(2, List.of(Simplification.values()));
    List<Term> leaves = leaves(proofs, 2);
    Set<Term> first = new LinkedHashSet<>();
    leaves.forEach(left -> leaves.forEach(right -> first.addAll(operations(left, right))));

    for (Term inner : first) {
      for (Term leaf : leaves) {
        operations(inner, leaf.resize(inner.bits(), false));
        operations(leaf.resize(inner.bits(), false), inner);
      }
    }

    assertEachRuleWasUsed(proofs);
  }

  @Test
  void eachRuleHoldsOnDeeperTerms() {
    Random random = new Random(Long.getLong("seed", 1));
    RuleProofs proofs = new RuleProofs(3, List.of(Simplification.values()));
    for (int round = 0; round < 60; round++) {
      List<Term> terms = new ArrayList<>(proofs.variables());
      for (int count = 0; count < 8; count++) {
        Term left = terms.get(random.nextInt(terms.size()));
        Term right =
            random.nextInt(3) == 0
                ? Term.constant(random.nextInt(), left.bits())
                : terms.get(random.nextInt(terms.size())).resize(left.bits(), random.nextBoolean());
        List<Term> made = operations(left, right);
        made.removeIf(term -> term.isConstant() || term.bits() > 8);
        terms.add(made.get(random.nextInt(made.size())));
      }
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

  private static List<Term> leaves(RuleProofs proofs, int bits) {
    List<Term> leaves = new ArrayList<>(proofs.variables());
    for (int value = 0; value < 1 << bits; value++) {
      leaves.add(Term.constant(value, bits));
    }
    return leaves;
  }

  /** Each operation on two words of one width. */
  private static List<Term> operations(Term left, Term right) {
    List<Term> terms = new ArrayList<>();
    UNARY.forEach(op -> terms.add(left.apply(op)));
    BINARY.forEach(op -> terms.add(left.apply(op, right)));
    terms.addAll(List.of(left.min(right, false), left.max(right, true)));
    terms.add(left.bit(0).select(left, right));
    terms.add(left.bit(0).select(right, right));
    terms.add(left.resize(left.bits() + 1, false));
    terms.add(left.resize(left.bits() + 2, true));
    terms.add(Term.concat(List.of(left, right)));
    for (int low = 1; low < left.bits(); low++) {
      Term high = left.extract(low, left.bits() - low);
      terms.addAll(List.of(high, left.extract(0, low)));
      terms.add(Term.concat(List.of(right.extract(0, low), high)));
      terms.add(Term.concat(List.of(left.extract(0, low), high)));
    }
    return terms;
  }
}
