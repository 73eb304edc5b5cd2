package org.loops.dsl.validator.logic;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import com.google.common.collect.Range;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.Prover.Effort;

/** Random histories of an array, as terms and as lists of bytes. */
class ArraysTest {
  private static final int BYTES = 8;

  /** Beyond the bytes that count, there is room for each write and slice. */
  private static final int ROOM = 64;

  /**
   * An array, and its bytes for each value of the one variable {@code i}. A byte is a name, so two
   * are equal only if they must be. An undefined one has the empty name.
   */
  private record History(Term term, List<List<String>> bytes) {}

  private final Random random = new Random(Long.getLong("seed", 1));
  private Logic logic;
  private Term index;
  private List<Term> words;

  @Test
  void arraysAndLoadsAreTheSameJustIfTheirBytesAre() {
    int same = 0;
    int rounds = 300 * Integer.getInteger("times", 1);
    for (int round = 0; round < rounds; round++) {
      logic = new Logic(new Meanings(), new ProofBudget(Long.MAX_VALUE), Long.SIZE);
      index = logic.variable("i", 2);
      words = List.of(logic.variable("x", 32), logic.variable("y", 32));
      ByteArrays arrays = logic.arrays();
      History input = fresh(arrays.variable("a"), "a");
      boolean isNew = random.nextInt(3) == 0;
      History source = isNew ? fresh(arrays.undefined(), "") : input;
      History target = isNew ? fresh(arrays.junk(), "junk") : input;
      List<Long> steps = new ArrayList<>(random.longs(1 + random.nextInt(4)).boxed().toList());
      for (long step : steps) {
        source = changed(source, input, new Random(step), false);
      }
      Collections.swap(steps, 0, random.nextInt(steps.size()));
      steps.addAll(
          random.nextInt(4) == 0
              ? List.of(random.nextLong())
              : steps.subList(0, random.nextInt(2)));
      for (long step : steps) {
        target = changed(target, input, new Random(step), random.nextBoolean());
      }

      boolean expected = refines(source, target, 0, BYTES);
      assertWithMessage("%s against %s", source.term(), target.term())
          .that(
              logic
                  .prover()
                  .provesSame(Guard.ALWAYS, source.term(), target.term(), BYTES, Effort.FULL))
          .isEqualTo(expected);
      same += expected ? 1 : 0;
      if (!isNew) {
        int at = random.nextInt(BYTES);
        Term left = arrays.load(source.term(), offset(at, false), 2).orElseThrow();
        Term right = arrays.loadOpaquely(target.term(), offset(at, false), 2);
        assertWithMessage("%s against %s", left, right)
            .that(logic.prover().provesSame(Guard.ALWAYS, left, right, 0, Effort.FULL))
            .isEqualTo(refines(source, target, at, at + 2));
      }
    }
    assertThat(same).isIn(Range.open(rounds / 5, 4 * rounds / 5));
  }

  @Test
  void anUndefinedByteOfTheTargetMatchesNoDefinedOne() {
    logic = new Logic(new Meanings(), new ProofBudget(Long.MAX_VALUE), Long.SIZE);
    Term undefined = logic.arrays().undefined();
    Term zero = logic.arrays().store(undefined, Term.constant(0, 64), Term.constant(0, 8));

    assertThat(logic.prover().provesSame(Guard.ALWAYS, undefined, zero, 1, Effort.FULL)).isTrue();
    assertThat(logic.prover().provesSame(Guard.ALWAYS, zero, undefined, 1, Effort.FULL)).isFalse();
  }

  private static boolean refines(History source, History target, int from, int to) {
    return IntStream.range(0, 4)
        .allMatch(
            i ->
                IntStream.range(from, to)
                    .allMatch(
                        at ->
                            source.bytes().get(i).get(at).isEmpty()
                                || source
                                    .bytes()
                                    .get(i)
                                    .get(at)
                                    .equals(target.bytes().get(i).get(at))));
  }

  private static History fresh(Term array, String name) {
    return history(array, (i, at) -> name.isEmpty() ? "" : name + at);
  }

  private static History history(Term array, BiFunction<Integer, Integer, String> names) {
    return new History(
        array,
        IntStream.range(0, 4)
            .mapToObj(i -> IntStream.range(0, ROOM).mapToObj(at -> names.apply(i, at)).toList())
            .toList());
  }

  private Term offset(int constant, boolean varies) {
    return varies ? index.resize(64, false).add(constant) : Term.constant(constant, 64);
  }

  /** A store or a paste, perhaps under a condition. Equal steps make equal changes. */
  private History changed(History old, History input, Random step, boolean byBytes) {
    ByteArrays arrays = logic.arrays();
    int start = step.nextInt(BYTES);
    boolean varies = step.nextInt(3) == 0;
    int size = 1 << step.nextInt(3);
    int from = step.nextInt(4);
    boolean copies = from >= words.size();
    boolean isConditional = step.nextInt(4) == 0;
    Term slice = arrays.slice(input.term(), offset(from, false));
    Term word =
        copies
            ? arrays.loadOpaquely(slice, offset(0, false), size)
            : words.get(from).extract(0, 8 * size);
    Term after = old.term();
    if (byBytes) {
      for (int at = size - 1; at >= 0; at--) {
        after = arrays.store(after, offset(start + at, varies), word.lane(8, at));
      }
    } else {
      after =
          copies
              ? arrays.paste(after, offset(start, varies), size, slice)
              : arrays.store(after, offset(start, varies), word);
    }
    return history(
        isConditional ? index.bit(0).select(after, old.term()) : after,
        (i, at) -> {
          int place = at - start - (varies ? i : 0);
          if (place < 0 || place >= size || (isConditional && i % 2 == 0)) {
            return old.bytes().get(i).get(at);
          }
          return copies
              ? input.bytes().get(i).get(from + place)
              : words.get(from).toString() + place;
        });
  }
}
