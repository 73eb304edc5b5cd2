package org.loops.dsl.validator.logic;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import com.google.common.collect.Iterables;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.TermPool;
import org.loops.dsl.tests.term.RuleProofs;
import org.loops.dsl.tests.term.TermSupply;
import org.loops.dsl.validator.logic.rules.Sums;

/** Each use of a rule is proved by trying all values of two narrow variables. */
class NormalisationTest {
  private final List<TermPool.Rule> rules = Logic.rules(new Sums());

  @Test
  void eachRuleHoldsOnAllTermsOfTwoOperations() {
    RuleProofs proofs = new RuleProofs(2, rules);

    TermSupply.ofTwoOperations(proofs.variables());

    assertThat(proofs.uses(Iterables.getLast(rules))).isGreaterThan(0);
  }

  @Test
  void eachRuleHoldsOnDeeperTerms() {
    Random random = new Random(Long.getLong("seed", 1));
    RuleProofs proofs = new RuleProofs(3, rules);
    for (int round = 0; round < 40; round++) {
      TermSupply.random(proofs.variables(), 8, random, term -> true);
    }
    Term x = proofs.variables().get(0);
    Term y = proofs.variables().get(1);
    for (boolean signed : List.of(false, true)) {
      List<Term> rare =
          List.of(
              x.lessThan(y, signed).or(x.equalTo(y)),
              Term.concat(List.of(x, x.shiftRight(Term.constant(2, 8), signed))),
              x.resize(16, signed).divide(y.resize(16, signed), signed).extract(0, 3),
              x.equalTo(0).select(Term.constant(0, 3), x),
              x.xor(Term.constant(4, 3)).resize(6, false),
              Term.concat(List.of(x.bit(0), y)).xor(Term.constant(5, 4)),
              Term.concat(List.of(x, x.isNegative().resize(2, true))),
              x.resize(8, true).or(y.resize(8, false)).equalTo(0),
              x.and(6),
              Term.concat(List.of(x.add(y).extract(0, 1), x.add(y).extract(1, 2))),
              Term.concat(List.of(x, y.xor(Term.constant(4, 3))))
                  .lessThan(Term.concat(List.of(y, x.xor(Term.constant(4, 3)))), true),
              Term.concat(List.of(x.bit(1), y)).apply(Op.ROTATE_LEFT, Term.constant(3, 8)),
              x.shiftRight(Term.constant(1, 8), false).min(Term.constant(3, 3), false),
              Term.concat(List.of(Term.constant(0, 3), x))
                  .multiply(y.resize(6, signed))
                  .extract(3, 3),
              x.resize(6, signed)
                  .subtract(
                      x.multiply(Term.constant(3, 3))
                          .resize(6, signed)
                          .multiply(Term.constant(11, 6)))
                  .extract(3, 3),
              x.resize(6, signed)
                  .add(
                      x.multiply(Term.constant(3, 3))
                          .resize(6, signed)
                          .multiply(Term.constant(-11, 6)))
                  .extract(4, 2),
              x.bit(0).resize(3, false).add(3).isNegative(),
              Term.concat(List.of(x, y)).shiftRight(Term.constant(2, 8), signed),
              x.multiply(Term.constant(3, 3)).multiply(y),
              x.bit(0).resize(3, false).xor(y.bit(1).resize(3, false)),
              x.xor(y).xor(x.multiply(y)).xor(x.multiply(y)),
              x.add(y).add(y.not()),
              x.add(y).not().add(y),
              x.lessThan(Term.constant(3, 3), signed).and(x.equalTo(2).not()),
              x.add(y).shiftLeft(Term.constant(2, 8)),
              Term.concat(List.of(x, y))
                  .shiftLeft(Term.constant(3, 8))
                  .shiftRight(Term.constant(3, 8), signed),
              x.resize(6, signed).add(y.resize(6, signed)),
              x.xor(Term.constant(4, 3)).lessThan(y.xor(Term.constant(4, 3)), true),
              Term.ofLanes(2, at -> x.bit(0).select(x.add(y), y.add(at)).extract(at, 2)),
              x.add(y).shiftLeft(Term.constant(1, 8)),
              y.min(x, signed),
              x.bit(0).resize(3, true).xor(y.bit(1).resize(3, true)),
              x.bit(0).resize(3, true).isNegative(),
              Term.concat(List.of(y.bit(2), x.bit(0).resize(2, true), x.bit(1))).equalTo(7),
              x.resize(4, signed).apply(Op.ROTATE_LEFT, y.and(3)),
              x.bit(0).select(Term.constant(3, 3), Term.constant(4, 3)));
      rare.forEach(term -> TermSupply.operations(term, Term.constant(3, term.bits())));
    }

    assertWithMessage("unused rules")
        .that(rules.stream().filter(rule -> proofs.uses(rule) == 0).toList())
        .isEmpty();
  }
}
