package org.loops.dsl.tests.vector;

import java.util.List;
import java.util.stream.IntStream;
import org.loops.dsl.tests.harness.Argument;
import org.loops.dsl.tests.harness.Dice;

/**
 * A loop that appends some of its values to {@code r}, whose count is {@code n}. Beside that it may
 * store to {@code z}, append to that too, or add up.
 */
final class RandomFilter implements RandomLoop {
  private static final int MOST_ITERATIONS = 70;

  private enum Besides {
    NOTHING,
    STORE,
    SUM,
    FILTER
  }

  private final Dice dice;
  private final StringBuilder body = new StringBuilder();
  private final RandomWords words;
  private final Besides besides;
  private final int bits;
  private final int inputBits;
  private final int appends;
  private final int iterations;
  private final boolean isCounted;
  private final boolean isRaw;
  private final String countType;
  private final int capacity;

  /** What holds of {@code n} at each append, or nothing. */
  private final String limit;

  private final String text;

  RandomFilter(Dice dice) {
    this.dice = dice;
    words = new RandomWords(dice, body);
    besides = dice.among(Besides.class);
    bits = dice.among(RandomWords.WIDTHS);
    inputBits = dice.toss() ? bits : dice.among(RandomWords.WIDTHS);
    appends = dice.oneOf(1, 1, 2, 2, 3, dice.between(1, 6));
    iterations = dice.between(4, MOST_ITERATIONS);
    isCounted = dice.toss();
    isRaw = dice.oneIn(3);
    countType = dice.oneOf("u64", "u64", "u64", "u32", "u16");
    boolean isLimited = !dice.oneIn(4);
    capacity =
        dice.between(8, 20) + (isLimited ? dice.below(iterations * appends) : iterations * appends);
    limit = isLimited ? limit() : "";
    if (appends > 3) {
      words.line("for j = 0 to %d {".formatted(appends));
      append("j");
      words.line("}");
    } else {
      IntStream.range(0, appends).forEach(at -> append(String.valueOf(at)));
    }
    switch (besides) {
      case STORE -> words.line("z[i] = %s;".formatted(words.any(bits)));
      case SUM -> words.line("t32 = %s;  m += (64u)t32;".formatted(words.any(32)));
      case FILTER ->
          words.line(
              "if %s { z[m] = %s;  m += 1; }".formatted(words.comparison(), words.any(bits)));
      case NOTHING -> {}
    }
    text = function();
  }

  private String limit() {
    String bound = dice.oneOf("limit", "" + capacity, "" + dice.between(2, capacity));
    String last = bound.equals("limit") ? "last" : "(%s - 1)".formatted(bound);
    return dice.oneOf("n < $", "n < $", "$ > n", "n <s $", "n <= #", "n <=s #", "!(n >= $)")
        .replace("$", bound)
        .replace("#", last);
  }

  private void append(String field) {
    String input =
        isRaw
            ? "[:u%d x + %d * i + %d * %s]"
                .formatted(inputBits, appends * inputBits / 8, inputBits / 8, field)
            : "x[%d * i + %s]".formatted(appends, field);
    String loaded = words.fresh(inputBits);
    words.line("%s = %s;".formatted(loaded, input));
    if (appends <= 3 && dice.oneIn(3)) {
      words.compute();
    }
    words.line("v = %s;".formatted(dice.oneIn(6) ? "i" : words.any(bits)));
    String test =
        dice.toss()
            ? words.comparison()
            : "(8u)%s %s %d".formatted(words.any(8), dice.oneOf("<", ">="), dice.between(1, 255));
    String push =
        dice.oneOf(
            "r[n] = v;  n += 1;",
            "r[n] = v;  n += 1;",
            "v ^= 5;  r[n] = v;  n += 1;",
            "r, n = NAME_push(r, n, v);");
    String form =
        limit.isEmpty()
            ? dice.oneOf("if T { P }", "if T { P } else { if v > 99 { P } }")
            : dice.oneOf(
                "if T && L { P }",
                "if L && T { P }",
                "if T { if L { P } }",
                "if L { if T { P } else { v += 1;  if v > 99 { P } } }");
    words.line(form.replace("L", limit).replace("T", "(" + test + ")").replace("P", push));
  }

  private String function() {
    String head =
        dice.oneOf("i = 0 to $", "i = 0 to $", "i in reversed (0..<$)")
            .replace("$", isCounted ? "" + iterations : "most");
    return """
    inline fn NAME_push(CELLS r, reg COUNT n, reg CELL v) -> CELLS, reg COUNT {
      r[n] = v;  n += 1;
      return r, n;
    }
    export fn NAME(CELLS r, OTHERS z, %s x, reg u64 most start k) -> CELLS, OTHERS, reg u64 {
    %s  reg CELL v;  reg COUNT n limit last;  reg u64 i m;  inline int j;
      n = start;  limit = k;  last = k;  last -= 1;  m = 0;
      VECTOR for %s {
    %s  }
      m <<= 16;  start = (64u)n;  m ^= start;
      return r, z, m;
    }
    """
        .formatted(
            isRaw ? "reg u64" : "reg ptr u%d[%d]".formatted(inputBits, iterations * appends),
            RandomWords.DECLARATIONS,
            head,
            body)
        .replace("CELLS", "reg ptr CELL[%d]".formatted(capacity))
        .replace("OTHERS", "reg ptr CELL[%d]".formatted(iterations + 8))
        .replace("CELL", "u" + bits)
        .replace("COUNT", countType);
  }

  @Override
  public String text() {
    return text;
  }

  @Override
  public List<Argument> arguments() {
    int count = isCounted ? iterations : dice.between(0, iterations);
    int room = limit.isEmpty() ? capacity - count * appends : capacity + 2;
    return List.of(
        bytes(capacity * bits / 8),
        bytes((iterations + 8) * bits / 8),
        bytes(Math.max(1, (isRaw ? count : iterations) * appends * inputBits / 8)),
        Argument.of(count),
        Argument.of(dice.oneOf(0, room, dice.between(0, room))),
        Argument.of(dice.oneOf(capacity, dice.between(limit.contains("<= ") ? 1 : 0, capacity))));
  }

  private Argument bytes(int size) {
    byte[] bytes = new byte[size];
    IntStream.range(0, size).forEach(at -> bytes[at] = (byte) dice.below(256));
    return Argument.of(bytes);
  }
}
