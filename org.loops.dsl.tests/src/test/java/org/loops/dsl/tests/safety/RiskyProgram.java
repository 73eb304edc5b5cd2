package org.loops.dsl.tests.safety;

import static java.util.stream.Collectors.joining;
import static org.loops.dsl.tests.safety.RiskyTerms.ARRAYS;
import static org.loops.dsl.tests.safety.RiskyTerms.WORDS;

import com.google.errorprone.annotations.FormatMethod;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.loops.dsl.tests.harness.Dice;
import org.loops.dsl.tests.safety.RiskyTerms.Cells;
import org.loops.dsl.tests.safety.RiskyTerms.Word;

/**
 * Writes a program for a {@link SoundnessCheck}, with one statement on each line. Its guards, masks
 * and bounds are mostly right and sometimes off by one. It is only typed, so it need not fit
 * registers.
 */
final class RiskyProgram {
  private final Dice dice;
  private final RiskyTerms terms;
  private final StringBuilder text = new StringBuilder();
  final Set<Word> frozen = new HashSet<>();
  private boolean mayCall;
  boolean mayExit;
  private int names;

  private RiskyProgram(long seed) {
    dice = new Dice(seed * 0x9E3779B97F4A7C15L);
    terms = new RiskyTerms(dice, dice.oneOf(5, 12, 30, 100));
  }

  static String of(long seed) {
    return new RiskyProgram(seed).program();
  }

  private String program() {
    line("u8[8] TABLE = {1, 3, 0, 7, 4, 2, 9, 5};");
    line(
        "%sfn g(reg ptr u8[16] a, reg u64 p, reg u64 n) -> reg ptr u8[16], reg u64 {",
        dice.oneOf("", "inline "));
    body(WORDS.stream().filter(word -> !word.name().equals("n")).toList(), 2);
    line("return a, x;");
    line("}");
    line("inline fn below(reg u64 x y) -> reg bool { reg u8 c d; reg bool b;");
    line("c = #SETcc(x < y); d = #SETcc(y < 9); ?{\"!=\" = b} = #TEST_8(c, d); return b; }");
    mayCall = true;
    List<Word> given = WORDS.stream().filter(word -> !dice.oneIn(3)).toList();
    line(
        "export fn f(reg ptr u8[16] a, reg u64 p%s) -> reg ptr u8[16] {",
        given.stream().map(word -> ", " + word.declaration()).collect(joining()));
    body(WORDS.stream().filter(word -> !given.contains(word)).toList(), 5);
    line("return a;");
    line("}");
    return text.toString();
  }

  private void body(List<Word> locals, int most) {
    line("stack u8[8] t; stack u32[4] q; reg ptr u8[4] part; reg bool b; inline int probe;");
    locals.forEach(word -> line("%s = %d;", word.declaration(), dice.below(5)));
    line("b = n < 5;");
    for (Cells array : ARRAYS.subList(1, 3)) {
      if (!terms.slips()) {
        fill(array);
      }
    }
    statements(dice.between(1, most), dice.oneIn(10) ? 3 : 2);
  }

  @FormatMethod
  void line(String format, Object... parts) {
    text.append(format.formatted(parts)).append('\n');
  }

  void statements(int count, int depth) {
    for (int done = 0; done < count; done++) {
      if (depth > 0 && dice.below(5) < 2) {
        new RiskyBlocks(this, dice, terms).compound(depth - 1);
      } else {
        simple();
      }
      if (dice.toss()) {
        String other =
            dice.toss()
                ? ""
                : " %s %d * %s"
                    .formatted(dice.oneOf("+", "-"), dice.oneOf(1, 1, 2), terms.readable().asInt());
        line("%s%s%s;", SoundnessCheck.PROBE, terms.readable().asInt(), other);
      }
    }
  }

  private Word writable(List<Word> among) {
    List<Word> free = among.stream().filter(word -> !frozen.contains(word)).toList();
    return free.isEmpty() ? WORDS.get(5) : dice.among(free);
  }

  private void simple() {
    Word target = writable(WORDS.subList(0, 6));
    int bits = target.bits();
    Cells array = dice.among(ARRAYS);
    switch (dice.below(20)) {
      case 0, 1, 2 -> line("%s = %s;", target, terms.word(bits, 2));
      case 3, 4 -> line("%s %s= %d;", target, dice.oneOf("+", "+", "-", "&"), dice.between(1, 7));
      case 5 -> line("%s = %s if %s;", target, terms.atom(bits), terms.condition());
      case 6, 7 -> line("%s = %s;", terms.cell(array), terms.word(32, 1));
      case 8 ->
          line(
              "b = %s;",
              mayCall && dice.toss()
                  ? "below(%s, %s)".formatted(terms.atom(64), terms.atom(64))
                  : terms.comparison());
      case 9 -> checked();
      case 10 -> line("b, %s %s= %s;", target, dice.oneOf("+", "-"), terms.atom(bits));
      case 11 ->
          line(
              "?{\"%s\" = b} = #CMP_%d(%s, %s);",
              dice.oneOf("<u", "<s", "==", ">=s", "<=u", ">s"), bits, target, terms.atom(bits));
      case 12 -> slice();
      case 13 ->
          line(
              dice.toss() ? "%s = [:u%d %s + %s];" : "[:u%2$d %3$s + %4$s] = %1$s;",
              target,
              bits,
              terms.slips() ? dice.oneOf("(64u)4096", "(p & 7)") : "p",
              terms.index(dice.between(1, 20)));
      case 14 ->
          line(
              "#bits_%s(%s%s:%d, _:1, ...) = %s;",
              dice.oneOf("msb", "lsb"),
              dice.oneOf("", "signed "),
              target,
              dice.between(1, 7),
              source(target));
      case 15 ->
          line(
              "%s = #bits_%s((%s):%d, 1:1, (%s):3);",
              target, dice.oneOf("msb", "lsb"), terms.variable(64), bits - 4, terms.variable(8));
      case 16 -> line(mayCall ? "a, %s = g(a, p, %s);" : "%s = %s;", target, terms.atom(64));
      case 17 ->
          line(
              "if (%s) { %s; }",
              terms.comparison(), mayExit ? dice.oneOf("break", "continue") : "b = !b");
      case 18 -> line(terms.slips() ? "assert(\"guess\", %s);" : "b = %s;", terms.condition());
      default -> fill(array);
    }
  }

  private String source(Word target) {
    String other = target.name().equals("y") ? "x" : "y";
    return dice.toss() ? "t[%s %% %d:2]".formatted(other, terms.atMost(7)) : other;
  }

  /** Arithmetic that must not overflow. */
  private void checked() {
    int step = dice.between(1, 9);
    switch (dice.below(4)) {
      case 0 -> line("if (u <= %d) { u += %d; }", Math.min(255, terms.atMost(255 - step)), step);
      case 1 -> line("if (s >= %d) { s -= %d; }", Math.max(-128, -terms.atMost(128 - step)), step);
      case 2 -> line("if (u < %d) { u *= 2; }", terms.atMost(128));
      default -> line("if (%s) { s = -s; }", terms.slips() ? "b" : "s != -128");
    }
  }

  private void slice() {
    String place = "%s[%s:4]".formatted(dice.oneOf("t", "a"), terms.index(5));
    switch (dice.below(4)) {
      case 0 -> line("t[%s:4] = #copy_8(%s);", terms.index(5), place);
      case 1 -> line("q[%s:1] = %s;", terms.index(4), place);
      case 2 ->
          line("ArrayInit(part); part[:u%d 0] = x; %s = part;", terms.slips() ? 16 : 32, place);
      default -> line("part = %1$s; part[%2$s] = c; %1$s = part;", place, terms.index(4));
    }
  }

  /** Gives each cell a value, or nearly each. */
  private void fill(Cells array) {
    String i = counter(64).name();
    int end = terms.slips() ? array.length() - 1 : terms.atMost(array.length());
    String value = "(32u)" + dice.oneOf(i, "3", "n");
    String name = array.name();
    if (!name.equals("a") && dice.toss()) {
      line("ArrayInit(%s);", name);
    }
    switch (dice.below(8)) {
      case 5, 6 -> pad(array, i, end, value);
      case 0 -> line("for %1$s = 0 to %2$d { %3$s[%1$s] = %4$s; }", i, end, name, value);
      case 1 -> line("for %1$s = %2$d downto 0 { %3$s[%1$s - 1] = %4$s; }", i, end, name, value);
      case 2 -> line("for %1$s in reversed (0..<%2$d) { %3$s[%1$s] = %4$s; }", i, end, name, value);
      case 3 ->
          line(
              "%1$s = 0; while (%1$s < %2$d) { %3$s[%1$s] = %4$s; %1$s += %5$d; }",
              i, end, name, value, terms.atMost(1));
      case 4 -> {
        line("%s = 0;", i);
        line("while (%1$s < (n & 3)) { %2$s[%1$s] = %3$s; %1$s += 1; }", i, name, value);
        line("%s += %d;", i, terms.atMost(0));
        line("while (%1$s < %2$d) { %3$s[%1$s] = 0; %1$s += 1; }", i, end, name);
      }
      default -> {
        Word iteration = counter(64);
        line("%s = 0; %s = 0;", i, iteration);
        line("#[no_termination_check] while (%s < %d) {", i, end);
        line("%s += 1;", iteration);
        line(
            "if (a[%1$s & 15] < 200) { %3$s[%2$s] = %4$s; %2$s += %5$d; }",
            iteration, i, name, value, terms.atMost(1));
        line("}");
      }
    }
  }

  /** In two parts that meet at a run-time index, with or without a marker between them. */
  private void pad(Cells array, String i, int end, String value) {
    Word middle = counter(64);
    boolean hasMarker = dice.toss();
    line("%s = %s %% %d;", middle, terms.variable(64), array.length());
    List<String> parts =
        new ArrayList<>(
            List.of(
                span(array, i, "0", middle.name(), value),
                span(array, i, middle + " + " + terms.atMost(hasMarker ? 1 : 0), "" + end, "0")));
    if (hasMarker) {
      parts.add(1, "%s[%s] = 128;".formatted(array.name(), middle));
    }
    Collections.rotate(parts, dice.below(3));
    parts.forEach(part -> line("%s", part));
  }

  private String span(Cells array, String i, String from, String to, String value) {
    return dice.oneOf(
            "for %1$s = %2$s to %3$s { %4$s[%1$s] = %5$s; }",
            "for %1$s = %3$s downto %2$s { %4$s[%1$s - 1] = %5$s; }",
            "%1$s = %2$s; while (%1$s < %3$s) { %4$s[%1$s] = %5$s; %1$s += 1; }")
        .formatted(i, from, to, array.name(), value);
  }

  Word counter(int bits) {
    Word counter = new Word("i" + names++, bits, "u");
    line("%s;", counter.declaration());
    return counter;
  }
}
