package org.loops.dsl.tests.loops;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.loops.dsl.tests.harness.Argument;
import org.loops.dsl.tests.harness.Dice;

/** Random quantified loops give the right answer, after visiting the right number of elements. */
class QuantifiedLoopPropertyTest {
  private static final int TRIALS = 8;

  /** Where the loop stands. Each sets {@code answer} to 1 or 0. */
  private enum Use {
    ASSIGNED("answer = LOOP;"),
    NEGATED("answer = !LOOP;  answer ^= 1;"),
    IF("answer = 0;  if LOOP { answer = 1; }"),
    IF_ELSE("if !LOOP { answer = 0; } else { answer = 1; }"),
    WHILE("answer = 0;  while (answer == 0 && LOOP) { answer = 1; }"),
    EITHER("answer = LOOP || offset > 99;"),
    CONSTANT_TIME("#[constant_time] answer = LOOP;"),
    CONSTANT_TIME_IF("answer = 0;  #[constant_time] if LOOP && offset < 99 { answer = 1; }");

    final String code;

    Use(String code) {
      this.code = code;
    }

    boolean stopsEarly() {
      return !code.contains("constant_time");
    }
  }

  private record Loop(String quantifier, String comparison, RandomDomain domain, Use use) {
    Property.Trial trial(BigInteger pivot, int wanted) {
      int needed =
          switch (quantifier) {
            case "any", "all", "none" -> 1;
            case "wanted" -> wanted;
            default -> Integer.parseInt(quantifier);
          };
      int visited = 0;
      int found = 0;
      for (BigInteger element : domain.elements()) {
        if (found < needed || !use.stopsEarly()) {
          visited++;
          found += holds(element.compareTo(pivot)) != quantifier.equals("all") ? 1 : 0;
        }
      }
      boolean answer = (found >= needed) != Set.of("all", "none").contains(quantifier);
      List<Argument> arguments = new ArrayList<>(domain.arguments());
      arguments.addAll(List.of(Argument.of(pivot), Argument.of(wanted)));
      return new Property.Trial(
          arguments, List.of(BigInteger.valueOf(10L * visited + (answer ? 1 : 0))));
    }

    private boolean holds(int order) {
      return switch (comparison) {
        case "==" -> order == 0;
        case "!=" -> order != 0;
        case "<" -> order < 0;
        default -> order >= 0;
      };
    }

    String source() {
      String loop =
          "for %s x in %s: { visited += 1; } (x %s pivot)"
              .formatted(quantifier, domain.text(), comparison);
      return """
          export fn NAME(%s, reg TYPE pivot, reg u64 wanted) -> reg u64 {
            reg u64 answer;
            reg u64 visited = 0;
            reg TYPE x;
            %s
            %s
            visited *= 10;
            visited += answer;
            return visited;
          }
          """
          .formatted(RandomDomain.PARAMETERS, domain.setUp(), use.code.replace("LOOP", loop))
          .replace("TYPE", domain.type().toString());
    }
  }

  @Test
  void agreesWithTheModel() {
    Property.check(QuantifiedLoopPropertyTest::sample);
  }

  private static Property.Sample sample(Dice dice) {
    RandomDomain domain = RandomDomain.random(dice);
    Loop loop =
        new Loop(
            dice.among(List.of("any", "all", "none", "wanted", String.valueOf(dice.below(4)))),
            dice.among(List.of("==", "!=", "<", ">=")),
            domain,
            dice.among(Use.class));
    List<BigInteger> pivots =
        domain.elements().isEmpty() ? List.of(BigInteger.ZERO) : domain.elements();
    return new Property.Sample(
        loop.source(),
        Stream.generate(
                () -> loop.trial(dice.near(dice.among(pivots), domain.type()), dice.below(4)))
            .limit(TRIALS)
            .toList());
  }
}
