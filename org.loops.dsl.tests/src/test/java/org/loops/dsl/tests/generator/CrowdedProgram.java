package org.loops.dsl.tests.generator;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.loops.dsl.tests.harness.Dice;

/**
 * Keeps all 15 general or all 16 vector registers live, through branches, loops and calls, and
 * among instructions that want certain registers. No statement needs one more, so none may be
 * refused.
 */
final class CrowdedProgram {

  /**
   * It takes and returns {@code words}, may read one more, and has {@code registers} live at most.
   */
  private record Callee(String name, int words, boolean readsMore, int registers) {}

  private final Script script;
  private final Dice dice;
  private final boolean vectors;
  private final String kind;
  private final List<Callee> callees = new ArrayList<>();

  CrowdedProgram(Script script) {
    this.script = script;
    this.dice = script.dice();
    this.vectors = dice.oneIn(5);
    this.kind = vectors ? "reg u256" : "reg u64";
  }

  void write() {
    for (int count = dice.below(4); count > 0; count--) {
      callees.add(writeCallee());
    }
    int limit = vectors ? 16 : 15;
    Optional<String> inlined = Optional.empty();
    for (int depth = dice.oneOf(0, 0, 1, 2, 3); depth > 0; depth--) {
      inlined = Optional.of(writeInline(inlined, limit));
    }
    script.line("export fn %s(%s x y z) -> %s {", script.name(), kind, kind);
    if (inlined.isEmpty()) {
      body(List.of("x", "y", "z"), limit);
    } else {
      script.line("x = %s(x, y, z);", inlined.get());
    }
    fold("x", "y");
    fold("x", "z");
    script.line("return x;");
    script.line("}");
  }

  /**
   * An inline function that writes its parameter {@code z}, which the caller still needs. It does
   * so only once a register is free for the copy.
   */
  private String writeInline(Optional<String> inner, int limit) {
    String name = script.freshGlobal("g");
    script.line("inline fn %s(%s x y z) -> %s {", name, kind, kind);
    if (inner.isPresent()) {
      script.line("x = %s(x, y, z);", inner.get());
    } else {
      script.line("%s own = y; own ^= z;", kind);
      body(List.of("x", "own"), limit - 2);
      fold("x", "own");
    }
    // Without this, plain Jasmin would copy the argument before the call.
    script.line("z = z;");
    script.line(
        "%s",
        dice.oneOf("z ^= x;", "if x <64u y { z ^= x; }", "for reg u64 i = 0 to 2 { z ^= x; }"));
    fold("x", "z");
    script.line("return x;");
    script.line("}");
    return name;
  }

  private Callee writeCallee() {
    String name = script.freshGlobal("f");
    int words = dice.between(2, 9);
    int registers = words + dice.between(1, 3);
    boolean readsMore = dice.toss();
    List<String> parameters = Stream.generate(() -> script.fresh("p")).limit(words).toList();
    // The caller's value may be wider than the parameter, and must survive whole.
    int bits = vectors ? dice.oneOf(128, 256) : dice.oneOf(8, 32, 64);
    String more = ", reg u%d more".formatted(bits);
    script.line(
        "fn %s(%s %s%s) -> %s {",
        name,
        kind,
        String.join(" ", parameters),
        readsMore ? more : "",
        String.join(", ", Collections.nCopies(words, kind)));
    body(parameters, registers);
    if (readsMore) {
      script.line("%s ^= (%du)more;", parameters.get(1), vectors ? 256 : 64);
    }
    script.line("return %s;", String.join(", ", shuffled(parameters)));
    script.line("}");
    return new Callee(name, words, readsMore, registers + (readsMore ? 1 : 0));
  }

  /** Fills up to the limit, or nearly, so that there may be room for a counter or a callee. */
  private void body(List<String> given, int limit) {
    List<String> live = new ArrayList<>(given);
    for (int wanted = limit - dice.oneOf(0, 0, 1, 2, 3); live.size() < wanted; ) {
      String word = script.fresh("v");
      script.line(
          "%s %s = %s +%s %s;",
          kind, word, dice.among(live), vectors ? "4u64" : "", dice.bits(20).setBit(0));
      live.add(word);
    }
    block(live, limit - live.size(), 0, dice.between(4, 14));
    live.subList(given.size(), live.size()).forEach(word -> fold(given.get(0), word));
  }

  private void fold(String sum, String word) {
    if (vectors) {
      script.line("%s = #VPERMQ(%s, 57); %s +8u32= %s;", sum, sum, sum, word);
    } else {
      script.line("%s *= 3; %s += %s;", sum, sum, word);
    }
  }

  private void block(List<String> live, int free, int depth, int length) {
    for (int done = 0; done < length; done++) {
      List<String> words = shuffled(live);
      int choice = dice.below(depth < 3 ? 10 : 7);
      if (choice < 5 && vectors) {
        vectorInstruction(words);
      } else if (choice < 5) {
        instruction(words);
      } else if (choice < 7) {
        call(words, free);
      } else if (choice == 7) {
        script.line("if %s <64u %s {", words.get(0), words.get(1));
        block(live, free, depth + 1, dice.between(1, 4));
        script.line("} else {");
        block(live, free, depth + 1, dice.below(3));
        script.line("}");
      } else if (choice == 8 && live.size() > 2) {
        script.line("#spill(%s);", words.get(0));
        block(words.subList(1, words.size()), free + 1, depth + 1, dice.between(1, 4));
        script.line("#unspill(%s);", words.get(0));
      } else {
        loop(live, free, depth);
      }
    }
  }

  private void loop(List<String> live, int free, int depth) {
    String counter = script.fresh("i");
    boolean spilled = free > 0 && dice.toss();
    script.line("%s u64 %s;", free > 0 || vectors ? "reg" : "stack", counter);
    script.line("for %s = 0 to %d%s {", counter, dice.between(1, 3), spilled ? " [spill]" : "");
    block(live, spilled ? free : Math.max(free - 1, 0), depth + 1, dice.between(1, 4));
    script.line("}");
  }

  private void instruction(List<String> words) {
    String a = words.get(0);
    String b = words.get(1);
    String c = words.get(2 % words.size());
    switch (dice.below(words.size() > 2 ? 12 : 8)) {
      case 0, 1 -> script.line("%s %s= %s;", a, dice.oneOf("+", "-", "^", "*"), b);
      case 2 -> script.line("%s %s= (%s & 63);", a, dice.oneOf("<<r", ">>r"), b);
      case 3 -> script.line("%s, %s = %s * %s;", a, b, dice.oneOf(a, b), dice.oneOf(a, b));
      case 4 -> script.line("%s, %s = #MULX(%s, %s);", a, b, b, a);
      case 5 -> script.line("%s, %s = #swap(%s, %s);", a, b, a, b);
      case 6 -> script.line("%s = %s; %s += %s;", a, b, a, dice.bits(20));
      case 7 -> script.line("%s = %s if %s <s %s;", a, b, c, a);
      case 8 -> script.line("%s, %s = %s * %s;", a, b, a, c);
      case 9 ->
          script.line(
              "%s |= 1; %s = %s %s %s; %s = %s + 1;", c, a, a, dice.oneOf("/", "%"), c, b, a);
      case 10 -> script.line("?{}, %s = #SHLD(%s, %s, %s);", a, a, b, c);
      default -> {
        String carry = script.fresh("c");
        script.line("reg bool %s;", carry);
        script.line("%s, %s += %s;", carry, a, b);
        script.line("%s = %s; _, %s += %s + %s;", b, a, c, b, carry);
      }
    }
  }

  private void vectorInstruction(List<String> words) {
    String a = words.get(0);
    String b = words.get(1);
    String c = dice.among(words);
    switch (dice.below(5)) {
      case 0 -> script.line("%s = %s; %s -16u16= %s;", a, b, a, c);
      case 1 -> script.line("%s, %s = #swap(%s, %s);", a, b, a, b);
      case 2 -> script.line("%s = #VPBLENDVB_256(%s, %s, %s);", a, c, b, a);
      default -> script.line("%s = %s %s %s;", a, b, dice.oneOf("+4u64", "-8u32", "^"), c);
    }
  }

  private void call(List<String> words, int free) {
    List<Callee> fitting =
        callees.stream()
            .filter(each -> each.words() <= words.size() && each.registers() - each.words() <= free)
            .toList();
    if (!fitting.isEmpty()) {
      Callee callee = dice.among(fitting);
      List<String> passed = words.subList(0, callee.words());
      script.line(
          "%s = %s(%s%s);",
          String.join(", ", shuffled(passed)),
          callee.name(),
          String.join(", ", passed),
          callee.readsMore() ? ", " + dice.among(words) : "");
    }
  }

  private List<String> shuffled(List<String> words) {
    List<String> order = new ArrayList<>();
    words.forEach(word -> order.add(dice.between(0, order.size()), word));
    return order;
  }
}
