package org.loops.dsl.validator.logic;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.tests.term.RuleProofs;
import org.loops.dsl.tests.term.TermSupply;
import org.loops.dsl.validator.logic.Prover.Effort;

/** The prover on words: it agrees with brute force, and proves the wide claims that loops need. */
class ProverTest {
  private final Random random = new Random(Long.getLong("seed", 1));
  private final Logic logic = new Logic(new Meanings(), new ProofBudget(3_000_000), Long.SIZE);
  private final Prover prover = logic.prover();

  @Test
  void itProvesJustTheTrueClaimsOnNarrowWords() {
    int proved = 0;
    for (int round = 0; round < 60 * Integer.getInteger("times", 1); round++) {
      Logic own = new Logic(new Meanings(), new ProofBudget(Long.MAX_VALUE), Long.SIZE);
      List<Term> variables = List.of(own.variable("x", 3), own.variable("y", 3));
      RuleProofs tables = new RuleProofs(variables.get(0), variables.get(1));
      List<Term> terms = TermSupply.random(variables, 8, random, term -> true);
      List<Term> some =
          IntStream.range(0, 5).mapToObj(at -> TermSupply.condition(terms, random)).toList();
      Guard guard = own.guard(some.get(0)).and(own.guard(some.get(1)).or(own.guard(some.get(2))));
      own.assumptions().add(own.guard(some.get(1)).or(own.guard(some.get(3))), some.get(4));
      Term assumed = some.get(1).or(some.get(3)).not().or(some.get(4));
      for (int question = 0; question < 12; question++) {
        if (question == 6) {
          own.assumptions().truncate(0);
          assumed = Term.TRUE;
        }
        Term claim = TermSupply.condition(terms, random);
        boolean holds = !tables.canHold(List.of(guard.term(), assumed, claim.not()));

        if (own.prover().proves(guard, claim, Effort.FULL)) {
          assertWithMessage("%s if %s and %s", claim, guard, assumed).that(holds).isTrue();
          proved++;
        } else if (assumed.is(1)) {
          assertWithMessage("%s if %s", claim, guard).that(holds).isFalse();
        }
      }
    }
    assertThat(proved).isGreaterThan(200);
  }

  @Test
  void whatRestsOnAnAssumptionGoesWithIt() {
    Term x = logic.variable("x", 64);
    Term y = logic.variable("y", 64);
    logic.assumptions().add(Guard.ALWAYS, x.equalTo(y));
    assertThat(isSame(x.multiply(x), y.multiply(x))).isTrue();

    logic.assumptions().truncate(0);

    assertThat(isSame(x.multiply(x), y.multiply(x))).isFalse();
  }

  @Test
  void anythingIsTheSameWhereNoSafeSourceGets() {
    logic.assumptions().add(Guard.ALWAYS, Term.FALSE);

    assertThat(isSame(logic.variable("x", 64), logic.variable("y", 64))).isTrue();
  }

  @Test
  void aPointerEndsWhereItsCounterDoes() {
    Term start = logic.variable("p", 64);
    Term count = logic.variable("i", 64);
    Term length = logic.variable("n", 64);
    for (int size : List.of(3, 8, 12)) {
      Term step = Term.constant(size, 64);
      Term atEnd = start.add(count.add(1).multiply(step)).equalTo(start.add(length.multiply(step)));
      Guard inside = logic.guard(count.lessThan(length, false));
      Guard fits = logic.guard(length.lessThan(Term.constant(1L << 60, 64), false));

      assertThat(
              prover.proves(
                  inside.and(fits), atEnd.equalTo(count.add(1).equalTo(length)), Effort.GUESS))
          .isTrue();
      assertThat(prover.proves(inside, atEnd.equalTo(count.add(1).equalTo(length)), Effort.FULL))
          .isEqualTo(size == 3);
    }
  }

  @Test
  void onlyTheRightMagicNumberDivides() {
    Term x = logic.variable("x", 32);
    for (long divisor : List.of(3L, 5L, 7L, 10L, 641L, 3329L, 1_000_000L)) {
      int shift = 32 + Long.SIZE - Long.numberOfLeadingZeros(divisor);
      long magic = (1L << shift) / divisor + 1;
      Term quotient = x.divide(Term.constant(divisor, 32), false);
      for (long error : List.of(0L, -1L)) {
        Term high = x.wideMultiply(Term.constant(magic + error, 32), false).lane(32, 1);
        Term half = x.subtract(high).shiftRight(Term.constant(1, 8), false).add(high);

        assertWithMessage("by %s", divisor)
            .that(isSame(quotient, half.shiftRight(Term.constant(shift - 33, 8), false)))
            .isEqualTo(error == 0);
      }
    }
  }

  @Test
  void aLongChainMayHaveAnyOrder() {
    List<Term> words = IntStream.range(0, 128).mapToObj(at -> logic.variable("x", 32)).toList();
    List<Term> shuffled = new ArrayList<>(words);
    Collections.shuffle(shuffled, random);
    List<BinaryOperator<Term>> operations =
        List.of(
            Term::add,
            Term::xor,
            Term::and,
            Term::or,
            (x, y) -> x.min(y, false),
            (x, y) -> x.max(y, true));
    for (BinaryOperator<Term> operation : operations) {
      Term chain = words.stream().reduce(operation).orElseThrow();
      Term tree =
          Lists.partition(shuffled, 8).stream()
              .map(part -> part.stream().reduce(operation).orElseThrow())
              .reduce(operation)
              .orElseThrow();
      Term lacking = shuffled.stream().skip(1).reduce(operation).orElseThrow();

      assertThat(isSame(chain, tree)).isTrue();
      assertThat(prover.provesSame(Guard.ALWAYS, chain, lacking, 0, Effort.GUESS)).isFalse();
    }
  }

  @Test
  void anEarlyDifferenceCostsOneSmallQuestion() {
    Term x = logic.variable("x", 64);
    Term y = logic.variable("y", 64);
    UnaryOperator<Term> mixed =
        first -> {
          Term state = first;
          for (int round = 0; round < 150; round++) {
            state =
                state.multiply(state.apply(Op.ROTATE_LEFT, Term.constant(13, 8))).xor(y).add(round);
          }
          return state;
        };
    Term source = mixed.apply(x.add(y));
    Term rare = x.equalTo(0x1234_5678_9abcL).resize(64, false);

    assertThat(isSame(source, mixed.apply(x.or(y).add(x.and(y))))).isTrue();
    assertThat(
            prover.provesSame(
                Guard.ALWAYS, source, mixed.apply(x.add(y).add(rare)), 0, Effort.GUESS))
        .isFalse();
  }

  @Test
  void anEarlyDifferenceIsAsCheapBehindManyStores() {
    Term x = logic.variable("x", 64);
    Term y = logic.variable("y", 64);
    Term start = logic.arrays().variable("memory");
    UnaryOperator<Term> mixed =
        first -> {
          Term word = first;
          Term memory = start;
          for (int round = 0; round < 100; round++) {
            memory = logic.arrays().store(memory, y.add(8L * (round % 50)), word.multiply(word));
            word =
                word.xor(logic.arrays().loadOpaquely(memory, y.add(8L * (7 * round % 50) + 8), 8));
          }
          return memory;
        };
    long before = logic.budget().left();

    assertThat(isSame(mixed.apply(x.add(y)), mixed.apply(x.or(y).add(x.and(y))))).isTrue();
    assertThat(before - logic.budget().left()).isLessThan(50_000);
  }

  @Test
  void aCounterexamplePassesTheGuardAndFindsARareValue() {
    Term memory = logic.arrays().variable("memory");
    Term address = logic.variable("p", 64);
    Term word = logic.arrays().loadOpaquely(memory, address, 4);

    Sample sample =
        prover
            .counterexample(logic.guard(address.equalTo(4096)), word.equalTo(0x1234_5678).not())
            .orElseThrow();

    assertThat(sample.value(address).is(4096)).isTrue();
    assertThat(sample.byteAt(memory, 4097)).isEqualTo(0x56);
  }

  @Test
  void itsWorkIsCharged() {
    Logic poor = new Logic(new Meanings(), new ProofBudget(100), Long.SIZE);
    Term x = poor.variable("x", 32);
    Term y = poor.variable("y", 32);

    assertThrows(
        ProofBudget.Exhausted.class,
        () -> poor.prover().proves(Guard.ALWAYS, x.multiply(y).lessThan(x, false), Effort.FULL));
  }

  @Test
  void itCanBeCancelled() {
    Logic unwanted =
        new Logic(new Meanings(), new ProofBudget(Long.MAX_VALUE, () -> true), Long.SIZE);
    Term claim = unwanted.variable("x", 32).isNegative();

    assertThrows(
        CancellationException.class,
        () -> unwanted.prover().proves(Guard.ALWAYS, claim, Effort.FULL));
  }

  private boolean isSame(Term source, Term target) {
    return prover.provesSame(Guard.ALWAYS, source, target, 0, Effort.FULL);
  }
}
