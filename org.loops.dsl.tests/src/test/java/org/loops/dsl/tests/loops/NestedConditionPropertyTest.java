package org.loops.dsl.tests.loops;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.loops.dsl.ir.Type;
import org.loops.dsl.tests.harness.Argument;
import org.loops.dsl.tests.harness.Dice;

/**
 * Random trees of quantified loops, {@code !}, {@code &&} and {@code ||} give the right answer, and
 * visit the right elements in the right order.
 */
class NestedConditionPropertyTest {
  private static final int DEPTH = 3;
  private static final int LARGEST = 3;

  /** The variables {@code a}, {@code b} and the elements, during one evaluation. */
  private record State(Map<String, Integer> values, boolean stopsEarly, Digest digest) {}

  private record Condition(String text, Predicate<State> holds) {}

  @Test
  void agreesWithTheModel() {
    Property.check(NestedConditionPropertyTest::sample);
  }

  private static Property.Sample sample(Dice dice) {
    boolean stopsEarly = dice.below(4) > 0;
    // In constant time, each level takes up to four registers.
    Condition condition = condition(dice, stopsEarly ? DEPTH : DEPTH - 1, List.of("a", "b"));
    String use =
        dice.among(
            List.of(
                "MODE answer = CONDITION;",
                "answer = 0;  MODE if CONDITION { answer = 1; }",
                "MODE if CONDITION { answer = 1; } else { answer = 0; }"));
    String source =
        """
        export fn NAME(reg u64 a b) -> reg u64, reg u64 {
          %s
          reg u64 answer, x1, x2, x3;
          %s
          return digest, answer;
        }
        """
            .formatted(
                Digest.DECLARATIONS,
                use.replace("MODE", stopsEarly ? "" : "#[constant_time]")
                    .replace("CONDITION", condition.text()));
    List<Property.Trial> trials = new ArrayList<>();
    for (int a = 0; a <= LARGEST; a++) {
      for (int b = 0; b <= LARGEST; b++) {
        State state = new State(new HashMap<>(Map.of("a", a, "b", b)), stopsEarly, new Digest());
        BigInteger answer = condition.holds().test(state) ? BigInteger.ONE : BigInteger.ZERO;
        trials.add(
            new Property.Trial(
                List.of(Argument.of(a), Argument.of(b)), List.of(state.digest().value(), answer)));
      }
    }
    return new Property.Sample(source, trials);
  }

  /** Has at least one loop in it, unless the depth is 0. */
  private static Condition condition(Dice dice, int depth, List<String> names) {
    if (depth == 0) {
      String name = names.get(names.size() - 1 - dice.below(2));
      int limit = dice.below(LARGEST + 1);
      return new Condition(name + " < " + limit, state -> state.values().get(name) < limit);
    }
    Condition positive =
        depth == 1 || dice.toss() ? loop(dice, depth, names) : connective(dice, depth, names);
    return dice.below(3) == 0
        ? new Condition("!(" + positive.text() + ")", positive.holds().negate())
        : positive;
  }

  private static Condition connective(Dice dice, int depth, List<String> names) {
    boolean plainFirst = dice.toss();
    Condition left = condition(dice, plainFirst ? dice.below(depth) : depth - 1, names);
    Condition right = condition(dice, plainFirst ? depth - 1 : dice.below(depth), names);
    boolean decisive = dice.toss();
    return new Condition(
        "(" + left.text() + (decisive ? " || " : " && ") + right.text() + ")",
        state -> {
          boolean settled = left.holds().test(state) == decisive;
          boolean second = (settled && state.stopsEarly()) ? decisive : right.holds().test(state);
          return settled ? decisive : second;
        });
  }

  private static Condition loop(Dice dice, int depth, List<String> names) {
    String element = "x" + depth;
    String quantifier = dice.among(List.of("any", "all", "none", "2"));
    String end = dice.among(names);
    boolean listed = dice.toss();
    Condition inner =
        condition(
            dice, dice.below(depth), Stream.concat(names.stream(), Stream.of(element)).toList());
    String text =
        "for %s %s in %s: { %s } (%s)"
            .formatted(
                quantifier,
                element,
                listed ? "(2, " + end + ", 0)" : "(1.." + end + ")",
                Digest.add(element, Type.Word.U64),
                inner.text());
    return new Condition(
        text,
        state -> {
          int last = state.values().get(end);
          int missing = quantifier.equals("2") ? 2 : 1;
          for (int value :
              listed ? new int[] {2, last, 0} : IntStream.rangeClosed(1, last).toArray()) {
            if (missing > 0 || !state.stopsEarly()) {
              state.values().put(element, value);
              state.digest().add(BigInteger.valueOf(value), Type.Word.U64);
              missing -= inner.holds().test(state) != quantifier.equals("all") ? 1 : 0;
            }
          }
          return (missing <= 0) != Set.of("all", "none").contains(quantifier);
        });
  }
}
