package org.loops.dsl.tests.safety;

import static org.loops.dsl.tests.safety.RiskyTerms.ARRAYS;
import static org.loops.dsl.tests.safety.RiskyTerms.BYTES;
import static org.loops.dsl.tests.safety.RiskyTerms.WIDE;

import com.google.common.collect.Iterables;
import java.util.List;
import java.util.stream.Stream;
import org.loops.dsl.tests.harness.Dice;
import org.loops.dsl.tests.safety.RiskyTerms.Cells;
import org.loops.dsl.tests.safety.RiskyTerms.Word;

/** The branches and the loops of a {@link RiskyProgram}. */
record RiskyBlocks(RiskyProgram program, Dice dice, RiskyTerms terms) {
  void compound(int depth) {
    switch (dice.below(10)) {
      case 0, 1 -> branch(terms.condition(), depth);
      case 2 -> counted(depth);
      case 3 -> each(depth);
      case 4 -> quantified(depth);
      case 5 -> byteLoop(depth);
      case 6 -> walk(depth);
      case 7 -> parse(depth);
      case 8 -> chain();
      default -> {
        Word index = dice.among(WIDE);
        Cells array = dice.among(ARRAYS);
        program.line("if (%s < %d) {", index, terms.atMost(array.length()));
        program.line(dice.toss() ? "%s[%s] = w;" : "w = (32u)%s[%s];", array.name(), index);
        close(depth);
      }
    }
  }

  private void branch(String condition, int depth) {
    program.line("if (%s) {", condition);
    if (dice.toss()) {
      program.statements(1, depth);
      program.line("} else {");
    }
    close(depth);
  }

  private void close(int depth) {
    program.statements(dice.between(1, 2), depth);
    program.line("}");
  }

  /** The body of a loop that may read the counter, and must not write the bound. */
  private void loop(Word counter, Word bound, int depth, String last) {
    boolean freezes = program.frozen.add(bound);
    boolean couldExit = program.mayExit;
    program.mayExit = true;
    terms.counters.add(counter);
    program.statements(dice.between(1, 3), depth);
    terms.counters.remove(counter);
    program.mayExit = couldExit;
    if (freezes) {
      program.frozen.remove(bound);
    }
    program.line("%s }", last);
  }

  /** A number of iterations that is at most the limit, and depends on no variable but that one. */
  private String iterations(Word bound, int limit) {
    return dice.toss()
        ? "" + dice.below(terms.atMost(limit) + 1)
        : "(%s %% %d)".formatted(bound, terms.atMost(limit) + 1);
  }

  private void counted(int depth) {
    boolean isByte = dice.oneIn(3);
    Word bound = dice.among(isByte ? BYTES : WIDE);
    Word i = program.counter(bound.bits());
    Cells array = dice.among(ARRAYS);
    String far = isByte ? bound.name() : iterations(bound, array.length());
    boolean down = dice.oneIn(3);
    String near = isByte ? "" + dice.oneOf(0, 3, 240) : "" + dice.below(2);
    program.line(
        "for %s = %s, %s {",
        i,
        down ? far + " downto " + near : near + " to " + far,
        isByte ? dice.oneOf(7, 50) : dice.between(1, 3));
    loop(
        i,
        bound,
        depth,
        isByte ? "" : "%s[%s - %d] += 1;".formatted(array.name(), i, down ? 1 : 0));
    program.line("%s%s;", SoundnessCheck.PROBE, i.asInt());
  }

  private String domain(Word bound) {
    String domain =
        switch (dice.below(6)) {
          case 0 ->
              "(%d..%s(8u)%s)".formatted(dice.below(3), dice.oneOf("", "<"), iterations(bound, 7));
          case 1 -> "t";
          case 2 -> "a[%s & 7:%d]".formatted(bound, terms.atMost(8) + dice.below(2));
          case 3 -> "t[1:%s %% %d]".formatted(bound, terms.atMost(8));
          case 4 -> "[p : %s & 7]".formatted(bound);
          default -> "(1, 7, (8u)%s)".formatted(bound);
        };
    return (dice.oneIn(3) ? "reversed " : "") + domain;
  }

  private void each(int depth) {
    Word bound = dice.among(WIDE);
    Word index = program.counter(64);
    Word element = program.counter(8);
    program.line("for %s, %s in %s {", index, element, domain(bound));
    loop(
        dice.oneOf(index, element),
        bound,
        depth,
        "a[%s + %d] = %s;".formatted(index, terms.atMost(7), element));
  }

  private void quantified(int depth) {
    Word index = program.counter(64);
    Word element = program.counter(8);
    String quantifier = dice.oneOf("any", "any", "all", "none", "2", "c");
    boolean isLazy = !dice.oneIn(4);
    String test = "%s %s %s".formatted(element, dice.oneOf("<", "==", ">"), terms.atom(8));
    if (dice.oneIn(4)) {
      // Only #[constant_time] evaluates what a side that is known at compile time leaves out.
      test =
          "%s a[%s] == 0 || %s"
              .formatted(dice.oneOf("1 < 2 ||", "2 < 1 &&"), terms.index(16), test);
    }
    String loop =
        "for %s %s, %s in %s: (%s)"
            .formatted(quantifier, index, element, domain(dice.among(WIDE)), test);
    if (isLazy && quantifier.equals("any")) {
      program.line("if (%s) {", loop);
      program.line("%s%s - %s;", SoundnessCheck.PROBE, index.asInt(), element.asInt());
      close(depth);
    } else {
      program.line(isLazy ? "" : "#[constant_time]");
      branch(
          dice.toss()
              ? loop
              : "%s %s %s".formatted(terms.comparison(), dice.oneOf("&&", "||"), loop),
          depth);
    }
  }

  /** It ends within 256 iterations or never, since only its counter changes what it tests. */
  private void byteLoop(int depth) {
    Word bound = dice.among(BYTES);
    Word i = program.counter(8);
    String test = dice.oneOf("<", "<", "!=", ">", "<s", "<=", ">=");
    String step =
        dice.oneIn(4)
            ? dice.oneOf("+= 2", "-= 3", "<<= 1", "+= 0")
            : test.startsWith(">") ? dice.oneOf("-= 1", ">>= 1") : "+= 1";
    program.line("%s = %s;", i, terms.atom(8));
    program.line(
        "%swhile { %s %s; } (%s %s %s) { %s",
        dice.oneIn(8) ? "#[bounded] " : "",
        i,
        step,
        i,
        test,
        dice.toss() ? bound : terms.constant(8),
        SoundnessCheck.SHORT);
    loop(i, bound, depth, "");
  }

  /** Words that each iteration moves along, so that what holds of them is lost one by one. */
  private void chain() {
    Word bound = dice.among(WIDE);
    Word i = program.counter(64);
    List<Word> words = Stream.generate(() -> program.counter(64)).limit(dice.oneOf(3, 14)).toList();
    words.forEach(word -> program.line("%s = %d;", word, dice.below(2)));
    program.line("for %s = 0 to %s & 31 {", i, bound);
    for (int at = 1; at < words.size(); at++) {
      program.line("%s = %s;", words.get(at - 1), words.get(at));
    }
    program.line("%s = %s;", Iterables.getLast(words), dice.oneOf(i.name(), terms.atom(64)));
    loop(words.get(0), bound, 0, "");
    program.line("%s%s;", SoundnessCheck.PROBE, words.get(0).asInt());
  }

  private void walk(int depth) {
    Word left = program.counter(64);
    Word pointer = program.counter(64);
    int step = dice.oneOf(1, 2, 4);
    program.line("%s = %s; %s = p;", left, dice.oneOf("n", "n & 15", "9"), pointer);
    program.line("while (%s >= %d) {", left, terms.slips() ? step - 1 : step);
    program.line(
        "w = (32u)[:u%d %s]; %s += %d; %s -= %d;", 8 * step, pointer, pointer, step, left, step);
    loop(left, left, depth, "");
    program.line("if (%s > 0) { [:u8 %s + %s - 1] = 0; }", left, pointer, left);
  }

  private void parse(int depth) {
    Word left = program.counter(64);
    Word pointer = program.counter(64);
    Word size = program.counter(64);
    Word body = program.counter(64);
    program.line("%s = %s; %s = p;", left, dice.oneOf("n", "n & 31"), pointer);
    program.line(
        "%s (#bits_msb(%s:5, %s:3, [%s : %s], %s) = [%s : %s]) {",
        dice.oneOf("if", "while"),
        dice.oneOf("_", "_", "0"),
        size,
        body,
        size,
        "%s...[%s : %s]".formatted(dice.oneOf("", "_:8, "), pointer, left),
        pointer,
        left);
    program.line(
        "if (%s > %d) { [:u8 %s + %s - 1] = t[%s]; }",
        size, terms.slips() ? -1 : 0, body, size, size);
    terms.counters.addAll(List.of(size, left));
    close(depth);
    terms.counters.removeAll(List.of(size, left));
  }
}
