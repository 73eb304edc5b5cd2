package org.loops.dsl.tests.plain;

import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.loops.dsl.tests.harness.Dice;

/**
 * Writes a function around one random statement, whose operands are in all kinds of places. Most
 * are a single operator, close to the line between what jasminc takes and what it refuses.
 */
final class RandomStatement {
  static final int MEMORY_BYTES = 256;

  private static final String GLOBALS = "u64[4] table = {3, 0x8000000000000005, 7, -11};\n";

  private final Dice dice;
  private final int bits;

  /** What the statement names, each with the code before and after it. */
  private final Map<String, Fixture> used = new LinkedHashMap<>();

  private record Fixture(String before, String after) {}

  RandomStatement(Dice dice) {
    this.dice = dice;
    this.bits = dice.oneOf(8, 16, 32, 32, 64, 64, 64, 128, 256);
  }

  static String program(List<String> functions) {
    return GLOBALS + String.join("", functions);
  }

  /** It takes the address of {@link #MEMORY_BYTES} bytes, and leaves its results there. */
  String function(String name) {
    String statement = bits > Long.SIZE ? onVectors() : onWords();
    return "export fn %s(reg u64 p) {\n%s  %s\n%s}\n"
        .formatted(
            name,
            used.values().stream().map(Fixture::before).collect(Collectors.joining()),
            statement,
            used.values().stream().map(Fixture::after).collect(Collectors.joining()));
  }

  private String onWords() {
    String target = place(bits, true);
    return switch (dice.below(12)) {
      case 0, 1 -> "%s %s= %s;".formatted(target, ringOperator(), word(bits, dice.below(2)));
      case 2 -> "%s = %s if %s;".formatted(target, word(bits, 0), condition(dice.below(2)));
      case 3 -> "if (%s) { %s = 1; }".formatted(condition(dice.below(3)), target);
      case 4 ->
          "_, %s = %s %s%du %s;"
              .formatted(
                  target, word(bits, 0), dice.oneOf("+", "-"), bits, word(bits, dice.below(2)));
      case 5 ->
          bits == 8
              ? "%s = #SETcc(%s);".formatted(target, condition(dice.below(2)))
              : "%s, %s = %s *%du %s;"
                  .formatted(place(bits, true), target, word(bits, 0), bits, word(bits, 0));
      case 6 -> "%s = %s;".formatted(target, word(Math.max(bits, width()), dice.below(2)));
      default -> "%s = %s;".formatted(target, word(bits, dice.oneOf(1, 1, 1, 2, 3)));
    };
  }

  private String onVectors() {
    return "%s = %s;".formatted(place(bits, true), vector(dice.oneOf(0, 1, 1, 2)));
  }

  private String vector(int depth) {
    if (depth == 0) {
      return dice.oneIn(6) ? constant(bits) : place(bits, false);
    }
    String lanes = bits / 32 + "u32";
    String left = vector(depth - 1);
    return switch (dice.below(6)) {
      case 0 -> "(!%s)".formatted(left);
      case 1 ->
          "(%s %s%s %d)"
              .formatted(
                  place(bits, false), dice.oneOf("<<", ">>"), lanes, dice.oneOf(1, 31, 32, 300));
      case 2 -> "((%du)%s)".formatted(bits, word(width(), depth - 1));
      case 3 -> "(%s %s%s %s)".formatted(left, dice.oneOf("+", "-", "*"), lanes, vector(0));
      default -> "(%s %s %s)".formatted(left, dice.oneOf("&", "|", "^"), vector(dice.below(depth)));
    };
  }

  private String word(int size, int depth) {
    if (depth == 0) {
      return dice.oneIn(5) ? constant(size) : place(size, false);
    }
    String left = word(size, depth - 1);
    return switch (dice.below(12)) {
      case 0 -> "(%s%s)".formatted(dice.oneOf("!", "-"), left);
      case 1 -> "(%s %s %d)".formatted(left, shift(), dice.oneOf(1, size - 1, size, 70));
      case 2 ->
          "(%s %s (%s & %d))"
              .formatted(left, shift(), place(width(), false), dice.oneOf(7, size == 64 ? 63 : 31));
      case 3 ->
          "(%s %s ((%s & 63) + 1))".formatted(left, dice.oneOf("/", "%", "/s"), word(size, 0));
      case 4 -> "(%s ? %s : %s)".formatted(condition(depth - 1), left, word(size, 0));
      case 5 -> "((%d%s)%s)".formatted(size, dice.oneOf("u", "s"), word(width(), depth - 1));
      case 6 ->
          "(%s + %d * %s + %d)"
              .formatted(left, dice.oneOf(1, 3, 8), word(size, 0), dice.oneOf(0, 5));
      case 7 -> "(!%s & %s)".formatted(left, word(size, 0));
      default -> "(%s %s %s)".formatted(left, ringOperator(), word(size, dice.below(depth)));
    };
  }

  private String condition(int depth) {
    if (depth > 0 && dice.toss()) {
      String first = condition(depth - 1);
      return dice.oneIn(3)
          ? "!(%s)".formatted(first)
          : "((%s) %s (%s))".formatted(first, dice.oneOf("&&", "||", "=="), condition(0));
    }
    int size = width();
    String left = word(size, depth);
    String right = word(size, 0);
    // jasminc decides `x < x` by itself, which `--strict` does not count on.
    return "%s %s %s"
        .formatted(left, dice.oneOf("==", "!=", "<", "<=s", ">"), right.equals(left) ? "5" : right);
  }

  private String place(int size, boolean written) {
    int slot = dice.below(3);
    String memory = "[:u%d p + %d]".formatted(size, 32 * slot);
    return switch (dice.below(written ? 8 : 9)) {
      case 0 -> variable("stack", "s", size, slot, written);
      case 1 -> memory;
      case 2 ->
          "[:u%d p + %s]"
              .formatted(
                  size, dice.oneOf("%s", "8 * %s", "3 * %s + 1", "(%s << 2)").formatted(index(64)));
      case 3 ->
          size == 64 && dice.toss()
              ? variable("#[mmx] reg", "m", size, slot, written)
              : variable("reg", "r", size, slot, written);
      case 8 ->
          size <= 64
              ? "table[:u%d %s]".formatted(size, dice.toss() ? "1" : index(width()))
              : memory;
      default -> variable("reg", "r", size, slot, written);
    };
  }

  /**
   * Some variables are needed after the statement, so that it must not overwrite them. Those on the
   * stack always are, since jasminc could otherwise happen to reuse their slots.
   */
  private String variable(String storage, String prefix, int size, int slot, boolean written) {
    String name = prefix + size + "_" + slot;
    String courier = "reg u%d t".formatted(size);
    String before =
        "  %s = [:u%d p + %d]; %s u%d %s = t;\n"
            .formatted(courier, size, 32 * slot + 1, storage, size, name);
    String after =
        "  %s = %s; [:u%d p + %d] = t;\n"
            .formatted(courier, name, size, 128 + 32 * (used.size() % 4));
    if (written || !used.containsKey(name)) {
      used.put(
          name,
          new Fixture(before, written || storage.equals("stack") || dice.oneIn(3) ? after : ""));
    }
    return name;
  }

  private String index(int size) {
    String name = "index" + size;
    used.put(
        name,
        new Fixture(
            "  reg u%d %s = [:u%d p + 3]; %s &= 3;\n".formatted(size, name, size, name), ""));
    return name;
  }

  private String constant(int size) {
    BigInteger value = dice.toss() ? BigInteger.valueOf(dice.between(2, 9)) : dice.bits(size);
    return "((%du)%d)".formatted(size, value);
  }

  private int width() {
    return dice.oneOf(8, 16, 32, 64, 64);
  }

  private String ringOperator() {
    return dice.oneOf("+", "+", "-", "*", "&", "|", "^");
  }

  private String shift() {
    return dice.oneOf("<<", ">>", ">>s", "<<r");
  }
}
