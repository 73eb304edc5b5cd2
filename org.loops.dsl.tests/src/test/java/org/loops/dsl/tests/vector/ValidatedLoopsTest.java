package org.loops.dsl.tests.vector;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.loops.dsl.tests.harness.Dice;
import org.loops.dsl.tests.harness.Tally;

/**
 * Tallies the proofs of random vector loops: {@code -Dvalidated=N} of them, from {@code -Dseed}.
 */
class ValidatedLoopsTest {
  @Test
  void randomLoopsAreValidated() {
    Tally tally = new Tally();
    long first = Long.getLong("seed", 1);
    for (long seed = first; seed < first + Long.getLong("validated", 12); seed++) {
      Dice dice = new Dice(new SplittableRandom(seed).nextLong());
      RandomLoop loop = seed % 3 == 2 ? new RandomEarlyStop(dice) : new RandomVectorLoop(dice);
      String text = loop.text().replace("NAME", "f").replace("VECTOR", "#[vector]");
      tally.add("vector" + seed, RandomWords.LIBRARY + text);
    }
    tally.check("vector loops");
  }

  @Test
  void filtersAreValidated() {
    Tally tally = new Tally();
    long first = Long.getLong("seed", 3);
    for (long seed = first; seed < first + Long.getLong("validated", 2); seed++) {
      RandomLoop loop = new RandomFilter(new Dice(new SplittableRandom(seed).nextLong()));
      String text = loop.text().replace("NAME", "f").replace("VECTOR", "#[vector]");
      tally.add("filter" + seed, RandomWords.LIBRARY + text);
    }
    tally.check("filters");
  }

  @Test
  void shortLoopsAreValidated() {
    Tally tally = new Tally();
    long first = Long.getLong("seed", 1);
    for (long seed = first; seed < first + Long.getLong("validated", 4); seed++) {
      RandomLoop loop = new RandomNest(new Dice(new SplittableRandom(seed).nextLong()));
      tally.add("nest" + seed, loop.text().replace("NAME", "f").replace("VECTOR", "#[vector]"));
    }
    tally.check("short loops");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void mostLoopsWithInnerLoopsAreValidated(boolean knowsCounts) {
    String counts = knowsCounts ? "constant" : "mixed";
    Tally tally = new Tally();
    long first = Long.getLong("seed", 106);
    for (long seed = first; seed < first + Long.getLong("validated", 2); seed++) {
      RandomLoop loop =
          new RandomRounds(new Dice(new SplittableRandom(seed).nextLong()), knowsCounts);
      tally.add(counts + seed, loop.text().replace("NAME", "f").replace("VECTOR", "#[vector]"));
    }
    tally.check(
        "vector loops with inner loops of %s counts".formatted(counts), knowsCounts ? 97 : 70);
  }
}
