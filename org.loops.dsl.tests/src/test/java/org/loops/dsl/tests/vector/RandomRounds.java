package org.loops.dsl.tests.vector;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.loops.dsl.tests.harness.Argument;
import org.loops.dsl.tests.harness.Dice;

/**
 * A loop in the shape of a cipher. Each iteration loads a record into a private state {@code s},
 * mixes it in inner loops and under uniform branches, and stores a record, perhaps in place.
 */
final class RandomRounds implements RandomLoop {

  private static final int MOST_ITERATIONS = 40;
  private static final int SCHEDULE = 6;

  private enum Memory {
    ARRAYS,
    ONE_ARRAY,
    /** Word {@code j} of all iterations comes before word {@code j + 1} of any. */
    COLUMNS,
    RAW
  }

  private final Dice dice;
  private final StringBuilder body = new StringBuilder();
  private final Memory memory;
  private final int bits;
  private final int words;
  private final boolean onStack;
  private final int iterations;
  private final boolean isCounted;
  private final boolean hasSchedule;
  private final boolean knowsCounts;
  private final String text;

  /** With {@code knowsCounts}, each inner loop has constant bounds. */
  RandomRounds(Dice dice, boolean knowsCounts) {
    this.dice = dice;
    this.knowsCounts = knowsCounts;
    memory = dice.among(Memory.class);
    bits = dice.oneOf(8, 16, 32, 32, 64, 64);
    onStack = !dice.oneIn(4);
    words = onStack ? dice.oneOf(2, 4, 8, 16, dice.between(2, 22)) : dice.between(2, 4);
    iterations = dice.toss() ? dice.oneOf(4, 8, 16) : dice.between(4, MOST_ITERATIONS);
    isCounted = dice.oneIn(3);
    hasSchedule = dice.oneIn(3);
    line("for j = 0 to %d { a = %s;  s[j] = a; }".formatted(words, word("x", "j")));
    line(memory == Memory.RAW ? "key = k;" : "key = x[1];");
    if (hasSchedule) {
      line("a = s[0];  for t0 = 0 to %d { a += %s;  w[t0] = a; }".formatted(SCHEDULE, cell()));
    }
    block(0, dice.between(1, 4));
    line(
        "for j = 0 to %d { a = s[j];  %s  %s = a; }"
            .formatted(
                words, dice.toss() ? "" : "a ^= %s;".formatted(word("x", "j")), word("z", "j")));
    text = function();
  }

  private void line(String statements) {
    body.append("    ").append(statements).append('\n');
  }

  private String word(String buffer, String index) {
    return switch (memory) {
      case ARRAYS -> "%s[%d * i + %s]".formatted(buffer, words, index);
      case ONE_ARRAY -> "z[%d * i + %s]".formatted(words, index);
      case COLUMNS -> "z[%d * %s + i]".formatted(iterations, index);
      case RAW ->
          "[:u%d %s + %d * i + %d * %s]".formatted(bits, buffer, words * bits / 8, bits / 8, index);
    };
  }

  private String cell() {
    return "s[%d]".formatted(dice.below(words));
  }

  private void block(int depth, int statements) {
    for (int count = 0; count < statements; count++) {
      if (depth < 2 && dice.below(4) > depth) {
        control(depth);
      } else {
        mix();
      }
    }
  }

  private void control(int depth) {
    String t = "t" + depth;
    int form = dice.below(8);
    if (form == 0) {
      line("if k %s %d {".formatted(dice.oneOf("<", ">", "!="), dice.below(4)));
      block(depth + 1, dice.between(1, 2));
      line("} else {");
      block(depth + 1, dice.below(2));
      line("}");
      return;
    }
    if (form <= 2) {
      line("for %s = 0 to %d {".formatted(t, Math.min(words, 3)));
      line(
          dice.toss()
              ? "a = %s;  %s ^= a;".formatted(word("x", t), cell())
              : "a = %s;  %s = a;".formatted(cell(), word("z", t)));
    } else {
      String end = knowsCounts || dice.toss() ? String.valueOf(dice.between(1, 4)) : "k";
      line(
          "for %s {"
              .formatted(
                  dice.oneOf(
                          "# = 0 to $",
                          "# = 0 to $, 2",
                          "# = $ downto 0",
                          "# in (0..<$)",
                          "# in reversed (1..$)",
                          "# in NAME_order")
                      .replace("#", t)
                      .replace("$", end)));
    }
    line(
        dice.oneOf(
                "",
                "a = #;  @ += a;",
                "a = NAME_constants[#];  @ ^= a;",
                "if # == 1 { a = @;  a <<r= 3;  @ = a; }")
            .replace("#", t)
            .replace("@", cell()));
    if (hasSchedule) {
      line(
          dice.oneOf(
                  "a = w[#];  @ += a;",
                  "a = @;  w[# + 1] ^= a;  b = w[#];  @ = b;",
                  "a = w[#];  b = w[2];  w[2] = a;  w[#] = b;",
                  "u = NAME_order[# & 3];  a = w[u];  @ -= a;")
              .replace("#", t)
              .replace("@", cell()));
    }
    block(depth + 1, dice.between(1, 3));
    line("}");
  }

  private void mix() {
    String rotation =
        String.valueOf(
            dice.toss() ? dice.between(1, bits - 1) : Math.max(1, 8 * dice.below(bits / 8)));
    line(
        switch (dice.below(11)) {
          case 0 ->
              "b = s[0];  for j = 1 to %d { a = s[j];  s[j - 1] = a; }  s[%d] = b;"
                  .formatted(words, words - 1);
          case 1 -> "a = %s;  sum += a;".formatted(cell());
          case 6 -> "a = %s;  v = (64u)a;  least = v if v < least;".formatted(cell());
          case 7 -> "a = key;  %s += a;".formatted(cell());
          case 2 -> "a = i;  %s ^= a;".formatted(cell());
          case 3 -> "s = NAME_mix(s);";
          case 4 -> "last = %s;".formatted(cell());
          case 5 ->
              "for j = 0 to %1$d { a = s[(j + 1) %% %1$d];  a <<r= %2$s;  s[j] += a; }"
                  .formatted(words, rotation);
          default ->
              "a = %s;  a <<r= %s;  %s %s= a;"
                  .formatted(cell(), rotation, cell(), dice.oneOf("+", "^", "-", "|"));
        });
  }

  private String function() {
    String array = "reg ptr u#[%d]".formatted(words * iterations);
    String parameters = memory == Memory.RAW ? "reg u64 z x" : array + " z x";
    String head =
        dice.oneOf("i = 0 to $", "i = 0 to $", "i in reversed (0..<$)")
            .replace("$", isCounted ? "" + iterations : "n");
    return """
    u64[4] NAME_order = {2, 0, 3, 1};
    u#[5] NAME_constants = {17, 99, 3, 250, 128};
    inline fn NAME_mix(STATE s) -> STATE {
      STATE e;  reg u# a;  inline int j;
      for j = 0 to WORDS { a = s[WORDS - 1 - j];  a += s[0];  e[j] = a; }
      s = #copy(e);
          return s;
    }
    export fn NAME(%s, reg u64 n k) -> %sreg u64 {
      STATE s;  stack u#[%d] w;  reg u# a b key sum last;  reg u64 i t0 t1 u v least;  inline int j;
      sum = 1;  last = 2;  least = -1;
      %s
      VECTOR for %s {
    %s  }
      %s  u = (64u)sum;  u ^= least;
      return %su;
    }
    """
        .formatted(
            parameters,
            memory == Memory.RAW ? "" : array + ", ",
            SCHEDULE,
            // Here z is how far it lies from x, and the lower of the two starts the buffer.
            memory == Memory.RAW ? "u = 0;  i = x;  x -= z;  x = i if z >=s u;  z += x;" : "",
            head,
            body,
            dice.oneIn(4) ? "sum ^= last;" : "",
            memory == Memory.RAW ? "" : "z, ")
        .replace("STATE", (onStack ? "stack" : "reg") + " u#[WORDS]")
        .replace("WORDS", String.valueOf(words))
        .replace("u#", "u" + bits);
  }

  @Override
  public String text() {
    return text;
  }

  @Override
  public List<Argument> arguments() {
    int count = isCounted ? iterations : dice.between(0, iterations);
    int record = words * bits / 8;
    List<Argument> arguments = new ArrayList<>();
    if (memory == Memory.RAW) {
      int apart =
          dice.oneOf(0, 1, -1)
              * dice.oneOf(dice.between(1, 2 * record), record * dice.between(1, 40));
      arguments.add(Argument.of(apart));
      arguments.add(bytes(Math.max(1, count * record + Math.abs(apart))));
    } else {
      arguments.addAll(List.of(bytes(iterations * record), bytes(iterations * record)));
    }
    arguments.addAll(List.of(Argument.of(count), Argument.of(dice.below(5))));
    return arguments;
  }

  private Argument bytes(int size) {
    byte[] bytes = new byte[size];
    IntStream.range(0, size).forEach(at -> bytes[at] = (byte) dice.below(256));
    return Argument.of(bytes);
  }
}
