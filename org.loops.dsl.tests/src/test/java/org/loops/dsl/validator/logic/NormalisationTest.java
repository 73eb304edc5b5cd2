package org.loops.dsl.validator.logic;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import com.google.common.collect.Iterables;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.TermPool;
import org.loops.dsl.tests.term.RuleProofs;
import org.loops.dsl.tests.term.TermSupply;
import org.loops.dsl.validator.logic.rules.Sequences;
import org.loops.dsl.validator.logic.rules.Sums;

/** Each use of a rule is proved by trying all values of two narrow variables. */
class NormalisationTest {
  private final List<TermPool.Rule> rules = Logic.rules(new Sums(), Long.SIZE);

  @Test
  void eachRuleHoldsOnAllTermsOfTwoOperations() {
    RuleProofs proofs = new RuleProofs(2, rules);

    TermSupply.ofTwoOperations(proofs.variables());

    assertThat(proofs.uses(Iterables.getLast(rules))).isGreaterThan(0);
  }

  /** Each sequence is also tried with constants that are slightly wrong. */
  @Test
  void eachRuleOfTheSmallProcessorsHolds() {
    RuleProofs proofs = new RuleProofs(3, Logic.rules(new Sums(), Integer.SIZE));
    Random random = new Random(Long.getLong("seed", 1));
    for (int round = 0; round < 10; round++) {
      TermSupply.random(proofs.variables(), 8, random, term -> true);
    }
    Term x = proofs.variables().get(0);
    Term y = proofs.variables().get(1);
    Term word = Term.concat(List.of(x, y)).resize(16, false).multiply(Term.constant(0x6a09, 16));
    Term other = word.apply(Op.ROTATE_LEFT, Term.constant(7, 8));
    Term count = Term.concat(List.of(y, x)).resize(8, true);
    Term nibble = word.extract(5, 4).resize(16, false);
    for (int error = -1; error <= 1; error++) {
      int slip = error;
      IntFunction<Term> by = places -> Term.constant(places + slip, 8);
      Term isSmall = count.lessThan(by.apply(16), false).resize(16, false);
      Term small = word.extract(0, 8 + slip).resize(16, false);
      Term twice = nibble.or(nibble.shiftLeft(by.apply(4)));
      Term repeated = twice.or(twice.shiftLeft(Term.constant(8, 8)));
      for (boolean signed : List.of(false, true)) {
        List<Term> sequences =
            List.of(
                isSmall.negate().and(word.xor(other)).xor(other),
                word.xor(other).equalTo(slip),
                word.or(Term.constant(0x100, 16)).equalTo(slip),
                word.shiftLeft(Term.constant(8, 8)).shiftRight(by.apply(8), signed),
                word.shiftRight(by.apply(3), signed).and(31),
                word.extract(0, 8 + slip)
                    .resize(16, signed)
                    .shiftRight(count, signed)
                    .extract(0, 8),
                isSmall.negate().and(word.shiftRight(count.and(15), signed)),
                word.shiftRight(count.or(isSmall.extract(0, 8).add(-1)).and(15), signed),
                word.shiftLeft(count.and(15))
                    .or(word.shiftRight(by.apply(0).subtract(count).and(15), signed)),
                word.shiftLeft(by.apply(5)).or(word.shiftRight(Term.constant(11, 8), signed)),
                repeated.apply(Op.ROTATE_RIGHT, count).extract(0, 4),
                word.subtract(word.divide(other, signed).multiply(other.add(slip))),
                small.subtract(small.divide(nibble, signed).multiply(nibble)),
                small.remainder(nibble, signed),
                small.extract(0, 8).add(nibble.extract(0, 8)).resize(32, signed),
                nibble.extract(0, 8).add(112 + slip).resize(32, signed));
        sequences.forEach(term -> TermSupply.operations(term, Term.constant(3, term.bits())));
      }
    }
    assertWithMessage("unused rules")
        .that(Stream.of(Sequences.values()).filter(rule -> proofs.uses(rule) == 0).toList())
        .isEmpty();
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
