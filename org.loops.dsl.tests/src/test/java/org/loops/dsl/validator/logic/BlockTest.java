package org.loops.dsl.validator.logic;

import static com.google.common.truth.Truth.assertThat;

import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.Prover.Effort;

/** A block of vector code against as many plain iterations, each within a small budget. */
class BlockTest {
  private static final int LANES = 32;

  private final Logic logic = new Logic(new Meanings(), new ProofBudget(1_500_000), Long.SIZE);
  private final ByteArrays arrays = logic.arrays();
  private final Term memory = arrays.variable("memory");
  private final Term from = logic.variable("p", 64);
  private final Term to = logic.variable("q", 64);

  @Test
  void aMapNeedsItsOverlapTest() {
    Term source = memory;
    for (int at = 0; at < LANES; at++) {
      Term wide = load(source, from.add(at), 1).resize(32, false).add(100);
      source = arrays.store(source, to.add(at), wide.min(Term.constant(255, 32), false).lane(8, 0));
    }
    Term block =
        lanewise(
            "saturate",
            load(memory, from, LANES),
            8,
            x -> x.add(100).lessThan(x, false).select(Term.constant(-1, 8), x.add(100)));
    Term target = arrays.store(memory, to, block);
    Function<Integer, Guard> apart =
        least ->
            logic
                .guard(to.subtract(from).add(-1).lessThan(Term.constant(least - 1, 64), false))
                .not();

    assertThat(isSame(apart.apply(LANES), source, target)).isTrue();
    assertThat(logic.prover().provesSame(apart.apply(LANES - 1), source, target, 0, Effort.GUESS))
        .isFalse();
  }

  @Test
  void aTableMayBeAShuffle() {
    List<Byte> digits = "0123456789abcdef".chars().mapToObj(each -> (byte) each).toList();
    Term table = arrays.table(digits);
    Term source =
        Term.ofLanes(
            LANES, at -> load(table, load(memory, from.add(at), 1).and(15).resize(64, false), 1));
    Term entries = load(table, Term.constant(0, 64), 16);

    assertThat(
            isSame(
                Guard.ALWAYS,
                source,
                lanewise("low", load(memory, from, LANES), 8, x -> entries.lane(8, x.and(15)))))
        .isTrue();
    assertThat(
            isSame(
                Guard.ALWAYS,
                source,
                lanewise("few", load(memory, from, LANES), 8, x -> entries.lane(8, x.and(7)))))
        .isFalse();
  }

  @Test
  void aSumMayWidenInSteps() {
    Term total = logic.variable("total", 64);
    Term source = total;
    for (int at = 0; at < LANES; at++) {
      source = source.add(load(memory, from.add(at), 1).resize(64, false));
    }
    Term block = load(memory, from, LANES);
    Term pairs =
        lanewise(
            "pairs",
            block,
            16,
            x -> x.lane(8, 0).resize(16, false).add(x.lane(8, 1).resize(16, false)));
    Term fours =
        lanewise(
            "fours",
            pairs,
            32,
            x -> x.lane(16, 0).resize(32, true).add(x.lane(16, 1).resize(32, true)));
    Term wrapped =
        lanewise("wrapped", block, 16, x -> x.lane(8, 0).add(x.lane(8, 1)).resize(16, false));

    assertThat(isSame(Guard.ALWAYS, source, total.add(sum(fours, 32)))).isTrue();
    assertThat(isSame(Guard.ALWAYS, source, total.add(sum(wrapped, 16)))).isFalse();
  }

  @Test
  void aSumIsComparedLaneByLane() {
    Term source = Term.constant(0, 32);
    Term target = Term.constant(0, 16);
    for (int at = 0; at < LANES; at++) {
      Term x = load(memory, from.add(at), 1);
      Term y = load(memory, to.add(at), 1);
      Term step = x.resize(32, false).subtract(y.resize(32, false));
      source = source.add(step.isNegative().select(step.negate(), step));
      target = x.max(y, false).subtract(x.min(y, false)).resize(16, false).add(target);
    }

    assertThat(isSame(Guard.ALWAYS, source, target.resize(32, false))).isTrue();
    assertThat(isSame(Guard.ALWAYS, source, target.resize(32, false).add(1))).isFalse();
  }

  @Test
  void aProductMayComeInHalves() {
    Term factor = logic.variable("k", 16);
    Term source =
        Term.ofLanes(8, at -> load(memory, from.add(2L * at), 2).wideMultiply(factor, true));
    Term block = load(memory, from, 16);
    Term target =
        Term.ofLanes(
            8,
            at ->
                Term.concat(
                    List.of(
                        factor.multiply(block.lane(16, at)),
                        factor.wideMultiply(block.lane(16, at), true).lane(16, 1))));

    assertThat(isSame(Guard.ALWAYS, source, target)).isTrue();
  }

  @Test
  void aMontgomeryReductionMayDropTheLowHalves() {
    Term x = logic.variable("x", 16);
    Term y = logic.variable("y", 16);
    Term modulus = Term.constant(3329, 16);
    for (int inverse : List.of(62209, 62207)) {
      Term multiple =
          x.multiply(y).multiply(Term.constant(inverse, 16)).wideMultiply(modulus, true);
      Term product = x.wideMultiply(y, true);

      assertThat(
              isSame(
                  Guard.ALWAYS,
                  product.subtract(multiple).lane(16, 1),
                  product.lane(16, 1).subtract(multiple.lane(16, 1))))
          .isEqualTo(inverse == 62209);
    }
  }

  @Test
  void aMaximumMayBeTakenInNarrowLanesOfTheRightSign() {
    Term source = Term.constant(7, 32);
    for (int at = 0; at < LANES; at++) {
      source = source.max(load(memory, from.add(at), 1).resize(32, false), true);
    }
    List<Term> lanes =
        IntStream.range(0, LANES)
            .mapToObj(at -> load(memory, from, LANES).lane(8, LANES - 1 - at))
            .toList();
    for (boolean signed : List.of(false, true)) {
      Term most = lanes.stream().reduce((x, y) -> x.max(y, signed)).orElseThrow();

      assertThat(
              isSame(Guard.ALWAYS, source, most.resize(32, false).max(Term.constant(7, 32), true)))
          .isEqualTo(!signed);
    }
  }

  @Test
  void aNarrowCounterMustNotWrap() {
    Term counter = logic.variable("i", 8);
    Term source = Term.ofLanes(LANES, at -> load(memory, counter.add(at).resize(64, false), 1));
    Term target = load(memory, counter.resize(64, false), LANES);
    Function<Integer, Guard> below =
        limit -> logic.guard(counter.lessThan(Term.constant(limit, 8), false));

    assertThat(isSame(below.apply(257 - LANES), source, target)).isTrue();
    assertThat(isSame(below.apply(258 - LANES), source, target)).isFalse();
  }

  @Test
  void aPointerMayStandForAnIndex() {
    Term index = logic.variable("i", 64);
    Term source = Term.ofLanes(LANES, at -> load(memory, from.add(index).add(at), 1));
    Guard follows = logic.guard(to.equalTo(from.add(index).add(LANES)));

    assertThat(isSame(follows, source, load(memory, to.add(-LANES), LANES))).isTrue();
    assertThat(isSame(follows, source, load(memory, to, LANES))).isFalse();
  }

  @Test
  void aMaskOfZerosRulesOutEachLane() {
    Term key = logic.variable("k", 8);
    Term block = load(memory, from, LANES);
    Term mask =
        Term.ofLanes(LANES, at -> block.lane(8, at).equalTo(key).resize(8, true).isNegative());
    Guard found = Guard.NEVER;
    for (int at = 0; at < LANES; at++) {
      found = found.or(logic.guard(load(memory, from.add(at), 1).equalTo(key)));
    }

    assertThat(logic.prover().refutes(logic.guard(mask.equalTo(0)).and(found), Effort.FULL))
        .isTrue();
    assertThat(logic.prover().refutes(logic.guard(mask.and(-2).equalTo(0)).and(found), Effort.FULL))
        .isFalse();
  }

  private static Term sum(Term vector, int bits) {
    return IntStream.range(0, vector.bits() / bits)
        .mapToObj(at -> vector.lane(bits, at).resize(64, false))
        .reduce(Term::add)
        .orElseThrow();
  }

  private Term lanewise(String name, Term vector, int bits, UnaryOperator<Term> operation) {
    return logic
        .meanings()
        .apply(
            name,
            List.of(vector),
            all ->
                List.of(
                    Term.ofLanes(
                        vector.bits() / bits, at -> operation.apply(all.get(0).lane(bits, at)))))
        .get(0);
  }

  private Term load(Term array, Term offset, int bytes) {
    return arrays.load(array, offset, bytes).orElseThrow();
  }

  private boolean isSame(Guard guard, Term source, Term target) {
    return logic.prover().provesSame(guard, source, target, 0, Effort.FULL);
  }
}
