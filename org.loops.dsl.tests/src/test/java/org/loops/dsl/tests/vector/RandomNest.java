package org.loops.dsl.tests.vector;

import java.util.List;
import java.util.stream.IntStream;
import org.loops.dsl.tests.harness.Argument;
import org.loops.dsl.tests.harness.Dice;

/**
 * A short loop inside a counted one, as in a layer of a transform. Each group of cells has a factor
 * of its own, and the groups may lie apart, side by side or across each other.
 */
final class RandomNest implements RandomLoop {
  private static final int MOST_GROUPS = 40;

  private final Dice dice;
  private final int bits;
  private final int count;
  private final int stride;
  private final int groups;
  private final String text;

  RandomNest(Dice dice) {
    this.dice = dice;
    bits = dice.oneOf(8, 16, 16, 32, 32, 64);
    count = dice.oneIn(4) ? dice.between(2, 9) : dice.oneOf(1, 2, 4, 8, 16);
    stride = dice.oneOf(2 * count, 2 * count, 2 * count, 4 * count, dice.between(1, 3 * count));
    groups = dice.toss() ? dice.oneOf(8, 16, 32) : dice.between(1, MOST_GROUPS);
    text = function();
  }

  private int cells() {
    return stride * groups + 2 * count;
  }

  private String body() {
    String product =
        bits > 32
            ? "t ^= factor;"
            : dice.oneOf(
                "t *= factor;",
                "t += factor;  t <<r= 3;",
                "t = ((%1$ds)t * (%1$ds)factor) >>s %2$d;".formatted(2 * bits, bits),
                "t = factor if factor < t;");
    String effect =
        dice.oneOf(
            "z[AT + COUNT] = a - t;  z[AT] = a + t;",
            "z[AT + COUNT] = a - t;  z[AT] = a + t;",
            "b = a;  b = t if t < a;  a = t if t > a;  z[AT] = b;  z[AT + COUNT] = a;",
            "b = j;  a ^= b;  z[AT] = a + t;",
            "sum += t;  z[AT] = a ^ t;");
    return "a = %1$s[AT];  t = %1$s[AT + COUNT];  %2$s  %3$s"
        .formatted(dice.oneOf("z", "z", "x"), bits == 8 ? "t -= factor;" : product, effect);
  }

  private String function() {
    boolean isWindow = dice.oneIn(3);
    String outer =
        isWindow || dice.toss()
            ? "0 to " + (isWindow || dice.toss() ? groups : "n")
            : groups + " downto 0";
    String inner =
        isWindow
            ? dice.oneOf("j = start to start + COUNT", "j = start + COUNT downto start")
            : dice.oneOf("j = 0 to COUNT", "j = 0 to COUNT", "j in reversed (0..<COUNT)");
    return """
    export fn NAME(reg ptr u#[%1$d] z x, reg u64 n) -> reg ptr u#[%1$d], reg u64 {
      reg u# a b t factor sum;  reg u64 group start j k;
      sum = 1;  k = 0;
      for group = %2$s {
        start = %3$d * group;  factor = %7$sx[%4$s];  k += 1;
        VECTOR for %5$s { %6$s }
      }
      k += (64u)sum;
      return z, k;
    }
    """
        .formatted(
            cells(),
            outer,
            stride,
            dice.oneOf("group", "k", groups + " - group"),
            inner,
            body().replace("AT", isWindow ? "j" : "start + j"),
            dice.oneOf("", "", "-", "x[1] + "))
        .replace("COUNT", String.valueOf(count))
        .replace("u#", "u" + bits);
  }

  @Override
  public String text() {
    return text;
  }

  @Override
  public List<Argument> arguments() {
    return List.of(bytes(), bytes(), Argument.of(dice.between(0, groups)));
  }

  private Argument bytes() {
    byte[] bytes = new byte[cells() * bits / 8];
    IntStream.range(0, bytes.length).forEach(at -> bytes[at] = (byte) dice.below(256));
    return Argument.of(bytes);
  }
}
