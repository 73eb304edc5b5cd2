package org.loops.dsl.validator.logic;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.solver.Solver;

/**
 * Two random reductions of the same bytes are compared as a block's are, but with no sample to
 * reject them first. What is found equal must be equal in many samples.
 */
class ReductionsTest {
  private static final int ROUNDS = 600;
  private static final int SAMPLES = 60;
  private static final int WORDS = 6;
  private static final int BITS = 16;
  private static final List<BinaryOperator<Term>> JOINS =
      List.of(
          Term::and,
          Term::or,
          Term::xor,
          (x, y) -> x.min(y, false),
          (x, y) -> x.max(y, false),
          (x, y) -> x.min(y, true),
          (x, y) -> x.max(y, true));

  private final Random random = new Random(Long.getLong("seed", 1));
  private final Logic logic =
      Logic.ofLanes(new Meanings(), new ProofBudget(Long.MAX_VALUE), Long.SIZE);
  private final Term memory = logic.arrays().variable("memory");
  private final List<Sample> samples =
      IntStream.range(0, SAMPLES).mapToObj(seed -> Sample.of(Map.of(), seed, logic)).toList();

  @Test
  void chainsThatAgreeAreEqual() {
    Partners partners =
        new Partners(
            new Samples(List.of(), samples, true),
            new Deduction(logic, Guard.ALWAYS, new Solver(steps -> {}), new Relevance(logic)));
    int agreed = 0;
    for (int round = 0; round < ROUNDS; round++) {
      BinaryOperator<Term> join = JOINS.get(round % JOINS.size());
      List<Term> bytes = bytes();
      boolean signed = random.nextBoolean();
      Term start = constant();
      Term plain = bytes.stream().map(each -> each.resize(BITS, signed)).reduce(start, join);
      Term lanes = changed(bytes).stream().reduce(join).orElseThrow();
      Term vector = lanes.resize(BITS, seldom() != signed);
      vector = seldom() ? vector : join.apply(vector, seldom() ? constant() : start);
      if (Reordering.areSame(plain, vector, logic.budget())
          || Reordering.agree(plain, vector, logic.budget(), partners, this::areAlike)) {
        assertWithMessage("%s\n%s", plain, vector).that(areAlike(plain, vector)).isTrue();
        agreed++;
      }
    }
    assertThat(agreed).isAtLeast(ROUNDS / 5);
  }

  @Test
  void sumsThatCancelAreEqual() {
    int cancelled = 0;
    for (int round = 0; round < ROUNDS; round++) {
      List<Term> bytes = bytes();
      Term factor = Term.constant(random.nextInt(5) - 2, BITS);
      Term plain = logic.variable("sum", BITS);
      Term vector = plain;
      for (Term each : bytes) {
        plain = each.bit(0).select(plain.add(each.resize(BITS, false).multiply(factor)), plain);
      }
      for (Term each : changed(bytes)) {
        Term mask = each.bit(0).resize(BITS, true);
        vector = vector.add(each.resize(BITS, false).and(mask).multiply(factor));
      }
      if (new Summands(plain, vector, logic.budget()).cancel(samples.get(0), this::areAlike)) {
        assertWithMessage("%s\n%s", plain, vector).that(areAlike(plain, vector)).isTrue();
        cancelled++;
      }
    }
    assertThat(cancelled).isAtLeast(ROUNDS / 5);
  }

  private List<Term> bytes() {
    List<Term> bytes = new ArrayList<>();
    for (int at = 0; at < WORDS; at++) {
      Term loaded = logic.arrays().loadOpaquely(memory, Term.constant(at, Long.SIZE), 1);
      bytes.add(seldom() ? loaded.and(random.nextInt(256)) : seldom() ? loaded.not() : loaded);
    }
    return bytes;
  }

  /** In another order, and now and then with a word more or less. */
  private List<Term> changed(List<Term> words) {
    List<Term> other = new ArrayList<>(words);
    Collections.shuffle(other, random);
    if (seldom()) {
      other.set(0, seldom() ? other.get(0).not() : other.get(1));
    }
    if (seldom()) {
      other.add(seldom() ? constant().lane(8, 0) : other.get(0));
    }
    return other;
  }

  private Term constant() {
    return Term.constant(List.of(0, -1, 7, 127, 128, 255, 256, -128).get(random.nextInt(8)), BITS);
  }

  private boolean seldom() {
    return random.nextInt(5) == 0;
  }

  private boolean areAlike(Term one, Term other) {
    return samples.stream().allMatch(each -> each.value(one).equals(each.value(other)));
  }
}
