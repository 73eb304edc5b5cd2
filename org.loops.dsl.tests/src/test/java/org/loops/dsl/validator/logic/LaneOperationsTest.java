package org.loops.dsl.validator.logic;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.TermPool;
import org.loops.dsl.validator.logic.rules.LaneOperations;

/** An operation that is written by means of others keeps its value. */
class LaneOperationsTest {
  private static final int ROUNDS = 2000;

  private final TermPool pool = new TermPool(List.of());
  private final Random random = new Random(1);

  @ParameterizedTest
  @EnumSource(names = {"ROTATE_LEFT", "ROTATE_RIGHT", "SIGNED_SHIFT_RIGHT"})
  void aShiftByAVariable(Op op) {
    for (int bits : List.of(8, 16, 64)) {
      for (int countBits : List.of(2, 8, 16)) {
        compare(pool.variable("x", bits).apply(op, pool.variable("count", countBits)));
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"REMAINDER", "SIGNED_REMAINDER", "SIGNED_DIVIDE"})
  void aDivisionByAConstant(Op op) {
    for (int bits : List.of(8, 32)) {
      for (int divisor : List.of(1, 3, 8, 127)) {
        compare(pool.variable("x", bits).apply(op, Term.constant(divisor, bits)));
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = "MULTIPLY")
  void aWideProduct(Op op) {
    compare(pool.variable("x", 64).apply(op, pool.variable("y", 64)));
    compare(pool.variable("x", 64).apply(op, Term.constant(0x123456789abcdefL, 64)));
  }

  @ParameterizedTest
  @ValueSource(ints = {16, 32, 64})
  void aRotationByAConstant(int bits) {
    compare(pool.variable("x", bits).apply(Op.ROTATE_LEFT, Term.constant(bits - 3L, 8)));
  }

  @ParameterizedTest
  @ValueSource(ints = {16, 32, 64})
  void aShuffleIsARotationOnlyIfAllItsLanesAre(int bits) {
    Term vector = new TermPool().variable("x", 128);
    IntFunction<Term> rotated =
        at ->
            Term.concat(
                List.of(vector.extract(at * bits + 8, bits - 8), vector.extract(at * bits, 8)));
    Term all = Term.ofLanes(128 / bits, rotated);
    Term some = Term.ofLanes(128 / bits, at -> rotated.apply(at == 1 ? 0 : at));

    compare(all, LaneOperations.asRotations(all));
    assertThat(LaneOperations.asRotations(some)).isEqualTo(some);
  }

  private void compare(Term word) {
    compare(word, LaneOperations.spelledOut(word));
  }

  private void compare(Term word, Term other) {
    assertThat(other).isNotEqualTo(word);
    Term both = Term.concat(List.of(word, other));
    for (int round = 0; round < ROUNDS; round++) {
      Term values = both.substitute(this::anyValue);
      assertWithMessage("%s", word)
          .that(values.lane(word.bits(), 1))
          .isEqualTo(values.lane(word.bits(), 0));
    }
  }

  /** Half of them are next to a power of two, or to its negative. */
  private Term anyValue(Term variable) {
    int bits = variable.bits();
    Term power = Term.constant(BigInteger.ONE.shiftLeft(random.nextInt(bits)), bits);
    return random.nextBoolean()
        ? Term.constant(new BigInteger(bits, random), bits)
        : (random.nextBoolean() ? power : power.negate()).add(random.nextInt(3) - 1);
  }
}
