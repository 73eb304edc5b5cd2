package org.loops.dsl.tests.vector;

import static java.util.stream.Collectors.joining;

import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.loops.dsl.ir.Type;
import org.loops.dsl.tests.harness.Dice;

/** Writes random arithmetic on a few variables of each width, one operation to a statement. */
final class RandomWords {
  static final List<Integer> WIDTHS = List.of(8, 16, 32, 64);
  static final String DECLARATIONS =
      WIDTHS.stream()
              .map(bits -> "  reg u%1$d a%1$d b%1$d t%1$d w%1$d s%1$d z%1$d;\n".formatted(bits))
              .collect(joining())
          + "  reg u8 count listed;\n  reg bool flag;\n";

  /** Inline functions that the statements call. */
  static final String LIBRARY =
      """
      inline fn montgomery(reg u16 a b) -> reg u16 {
        reg u32 x y;
        x = (32s)a;  y = (32s)b;  x *= y;
        y = x * 62209;  y <<= 16;  y >>s= 16;  y *= 3329;
        x -= y;  x >>s= 16;
        a = x;
        return a;
      }
      inline fn montgomery32(reg u32 a b) -> reg u32 {
        reg u64 x y;
        x = (64s)a;  y = (64s)b;  x *= y;
        a = x;  a *= 58728449;  y = (64s)a;  y *= -8380417;
        x += y;  x >>= 32;
        a = x;
        return a;
      }
      inline fn rounds(reg u32 x, inline int n) -> reg u32 {
        inline int k;
        reg u32 y;
        for k = 0 to n { y = x;  y >>= k + 1;  x ^= y; }
        return x;
      }
      """;

  private final Dice dice;
  private final StringBuilder out;
  private final Map<String, Integer> values = new LinkedHashMap<>();

  RandomWords(Dice dice, StringBuilder out) {
    this.dice = dice;
    this.out = out;
  }

  void line(String text) {
    out.append("    ").append(text).append('\n');
  }

  /**
   * A variable that is about to get a value. At most four are live, for the sake of the plain loop.
   */
  String fresh(int bits) {
    String name = dice.oneOf("a", "b") + bits;
    if (values.size() >= 4 && !values.containsKey(name)) {
      values.remove(dice.among(List.copyOf(values.keySet())));
    }
    values.put(name, bits);
    return name;
  }

  /** Any value of the iteration or the argument {@code k}, at that width. */
  String any(int bits) {
    if (values.isEmpty() || dice.oneIn(8)) {
      return cast("k", 64, bits);
    }
    String name = dice.among(List.copyOf(values.keySet()));
    return cast(name, values.get(name), bits);
  }

  String cast(String word, int from, int to) {
    return from == to
        ? word
        : "(%d%s)%s".formatted(to, from < to && dice.oneIn(3) ? "s" : "u", word);
  }

  String constant(int bits) {
    BigInteger value =
        dice.toss() ? dice.value(Type.Word.of(bits)) : dice.bits(dice.between(1, bits));
    return value.toString();
  }

  /** Sets {@code t} and {@code w}, and gives a comparison of them. */
  String comparison() {
    int bits = dice.among(WIDTHS);
    line("t%d = %s;".formatted(bits, any(bits)));
    line("w%d = %s;".formatted(bits, dice.oneIn(3) ? constant(bits) : any(bits)));
    if (dice.oneIn(3)) {
      line("t%1$d &= 3;  w%1$d &= 3;".formatted(bits));
    }
    return "t%1$d %2$s w%1$d"
        .formatted(bits, dice.oneOf("==", "!=", "<", "<=", ">", ">=", "<s", "<=s", ">s", ">=s"));
  }

  void compute() {
    int bits = dice.among(WIDTHS);
    String t = "t" + bits;
    if (dice.oneIn(6)) {
      int wide = Math.max(bits, 16);
      line(
          "s%1$d = %2$s;  z%1$d = %3$s;"
              .formatted(wide, any(wide), dice.oneIn(3) ? constant(wide) : any(wide)));
      line("s%1$d = z%1$d if %2$s;".formatted(wide, comparison()));
      line("%s = s%d;".formatted(fresh(bits), wide));
      return;
    }
    if (dice.oneIn(10)) {
      line("count = %s;".formatted(any(8)));
      line(
          "%s = %s %s for %s listed in (0, 255, count): (listed %s 0);"
              .formatted(
                  t,
                  comparison(),
                  dice.oneOf("&&", "||"),
                  dice.oneOf("any", "all", "none", "2"),
                  dice.oneOf("<s", "<=s", ">=")));
      line("%s = %s;".formatted(fresh(bits), t));
      return;
    }
    line("%s = %s;".formatted(t, any(bits)));
    for (int steps = dice.between(1, 3); steps > 0; steps--) {
      change(t, bits);
    }
    line("%s = %s;".formatted(fresh(bits), t));
  }

  /** What has an instruction of its own, and what only looks like it. */
  private String idiom() {
    String order = dice.oneOf("<", ">", "<s", ">s", "<=s", ">=s");
    return dice.oneOf(
        "t# += w#;  t# += 1;  t# >>= 1;",
        "s# = t# - w#;  z# = w# - t#;  s# = z# if t# %s w#;  t# = s#;".formatted(order),
        "t# -= w#;  w# = -t#;  t# = w# if t# %s 0;".formatted(order));
  }

  private void change(String t, int bits) {
    String u = "w" + bits;
    line("%s = %s;".formatted(u, dice.oneIn(3) ? constant(bits) : any(bits)));
    switch (dice.below(14)) {
      case 0, 1, 2 -> line("%s %s= %s;".formatted(t, dice.oneOf("+", "-", "&", "|", "^"), u));
      case 3, 4 ->
          line(
              bits == 8
                  ? "t16 = (16u)t8;  w16 = (16u)w8;  t16 *= w16;  t8 = t16;"
                  : "%s *= %s;".formatted(t, u));
      case 5, 6, 7 ->
          line(
              "%s %s= %d;"
                  .formatted(
                      t,
                      dice.oneOf("<<", ">>", ">>", ">>s", "<<r", ">>r"),
                      dice.toss() ? bits / 2 : dice.below(bits)));
      case 8 ->
          line(
              "count = %s;  %s %s= count & %d;"
                  .formatted(
                      any(8),
                      t,
                      dice.oneOf("<<", ">>", ">>s", "<<r", ">>r"),
                      bits == 64 ? 63 : 31));
      case 9 ->
          line(
              dice.toss() || bits == 8
                  ? "%1$s = %2$s%1$s;".formatted(t, dice.oneOf("-", "!"))
                  : idiom().replace("#", String.valueOf(bits)));
      case 10 ->
          line(
              bits == 8
                  ? "t8 += t8;"
                  : "%1$s = %2$s if %1$s %3$s %2$s;"
                      .formatted(t, u, dice.oneOf("<", ">", "<s", ">s", "<=", ">=s")));
      case 11 -> {
        String q =
            dice.bits(dice.between(1, Math.min(bits, 31) - 1)).add(BigInteger.ONE).toString();
        line(
            bits == 8
                ? "t8 -= 1;"
                : "%2$s = %1$s;  %2$s -= %3$s;  %1$s = %2$s if %1$s %4$s %3$s;"
                    .formatted(t, u, q, dice.oneOf(">=", ">")));
      }
      case 12 -> {
        int divisor = dice.oneIn(3) ? 2 << dice.below(6) : dice.between(2, dice.toss() ? 20 : 5000);
        line(
            bits == 8 || bits == 64
                ? "%s ^= 1;".formatted(t)
                : "%1$s = %1$s %2$s %3$d;".formatted(t, dice.oneOf("/", "%", "/s", "%s"), divisor));
      }
      default ->
          line(
              switch (bits) {
                case 16 -> "t16 = montgomery(t16, w16);";
                case 32 ->
                    dice.oneOf(
                        "t32 = montgomery32(t32, w32);",
                        "t32 = rounds(t32, 3);",
                        "w32 = k;  w32 = rounds(w32, 24);  t32 += w32;",
                        "t32 = #BSWAP_32(t32);");
                default ->
                    dice.oneOf("t# &= w#;", "?{cf = flag}, t# = #ADD_%d(t#, w#);".formatted(bits))
                        .replace("t#", t)
                        .replace("w#", u);
              });
    }
  }
}
