package org.loops.dsl.tests.generator;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.driver.Processor;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Dice;

/**
 * Assigns arrays, slices and pointers to one another without any care. Each line that the compiler
 * refuses is then dropped, which leaves a program at the very edge of what it accepts.
 */
final class AliasingProgram {
  private static final int ATTEMPTS = 12;

  private final Script script;
  private final Dice dice;
  private final List<Local> arrays = new ArrayList<>();
  private final List<String> slicesTaken = new ArrayList<>();
  private final String callees;

  /** Half of the programs only move windows over one array, at starts known at run time. */
  private final boolean windowsOnly;

  AliasingProgram(Script script) {
    this.script = script;
    this.dice = script.dice();
    this.callees = script.name() + "_";
    this.windowsOnly = dice.toss();
  }

  /** Gives up after some attempts, and then leaves a program that is still refused. */
  static String withoutRefusedLines(String program, Processor processor) {
    String text = program;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      List<String> lines = text.lines().toList();
      Set<Integer> refused =
          Compiled.source(text, "-arch", processor.toString()).diagnostics().stream()
              .filter(Diagnostic::isError)
              .flatMap(error -> culprit(error, lines).stream())
              .collect(Collectors.toSet());
      if (refused.isEmpty()) {
        break;
      }
      text =
          IntStream.range(0, lines.size())
              .filter(at -> !refused.contains(at))
              .mapToObj(at -> lines.get(at) + "\n")
              .collect(Collectors.joining());
    }
    return text;
  }

  /** The first line that the error points to and that can go. */
  private static Optional<Integer> culprit(Diagnostic error, List<String> lines) {
    return Stream.concat(
            Stream.of(error.span()), error.labels().stream().map(Diagnostic.Label::span))
        .map(span -> span.line() - 1)
        .filter(at -> lines.get(at).matches(" +(?!return|reg|stack)\\w.*;"))
        .findFirst();
  }

  void write() {
    if (!windowsOnly) {
      writeCallees();
    }
    script.line(
        "export fn %s(reg ptr u8[8] cells, reg %s x y z) -> reg ptr u8[8], reg %2$s {",
        script.name(), script.word());
    script.line("reg %s hash = 0, i = x & 1, j = y & 1;", script.word());
    script.line("stack %s saved = i;", script.word());
    script.line("reg u8[2] pair; pair[0] = x; pair[1] = y;");
    declareArrays();
    if (windowsOnly) {
      loop(0);
    } else {
      block(0, dice.between(5, 16));
    }
    arrays.forEach(this::readAll);
    script.line(
        "hash *= 3; hash += (%du)pair[0]; hash *= 3; hash += (%1$du)pair[1];", script.bits());
    script.line("return cells, hash;");
    script.line("}");
  }

  private void writeCallees() {
    String inline = dice.oneOf("", "inline ");
    script.line(
        "%sfn %sset(reg ptr u8[2] p) -> reg ptr u8[2] { p[0] += 7; p[1] ^= 9; return p; }",
        inline, callees);
    script.line(
        "%sfn %smix(reg ptr u8[2] p q) -> reg ptr u8[2] { p[0] += 1; p[1] += q[0]; p[0] ^= q[1]; return p; }",
        inline, callees);
    script.line(
        "%sfn %sboth(reg ptr u8[2] p q) -> reg ptr u8[2], reg ptr u8[2] { p[0] += 1; q[0] += p[1]; %sreturn p, q; }",
        inline, callees, dice.oneOf("", "p, q = #swap(p, q); "));
    script.line(
        "%sfn %slate(reg ptr u8[2] p) -> reg u8, reg ptr u8[2] { reg u8 v = p[0]; p[1] += 5; return v, p; }",
        inline, callees);
    script.line(
        "%sfn %sturn(reg ptr u8[2] p) -> reg u8[2] { reg u8[2] r; r[0] = p[1]; r[1] = p[0]; return r; }",
        inline, callees);
    script.line("inline fn %sown(stack u8[2] s) -> stack u8[2] { s[1] += 3; return s; }", callees);
  }

  private void declareArrays() {
    if (dice.oneIn(3)) {
      arrays.add(Local.of("cells", new Type.Array(Type.Word.U8, 8), Storage.REG_PTR));
    }
    for (int count = dice.between(1, 3); count > 0; count--) {
      declare(arrays.isEmpty() ? 8 : dice.oneOf(2, 4, 8), Storage.STACK);
    }
    for (int count = dice.between(1, 3); count > 0; count--) {
      declare(dice.oneOf(2, 2, 4, 8), Storage.REG_PTR);
    }
  }

  /** The first value stands on the line of the declaration, which is never dropped. */
  private void declare(int length, Storage storage) {
    Local array = Local.of(script.fresh("a"), new Type.Array(Type.Word.U8, length), storage);
    String start =
        storage == Storage.STACK ? fill(array) : "%s = %s;".formatted(array, value(length));
    script.line("%s %s; %s", array.kind(), array, start);
    arrays.add(array);
  }

  private String fill(Local array) {
    int bits = script.held(8 * array.length());
    return IntStream.range(0, 8 * array.length() / bits)
        .mapToObj(at -> "%s[:u%d %d] = %s;".formatted(array, bits, at, dice.bits(bits)))
        .collect(Collectors.joining(" "));
  }

  private void readAll(Local array) {
    for (int start = 0; start < array.length(); start += 2) {
      script.line("hash *= 3; hash += (%du)%s[:u16 %d];", script.bits(), array, start / 2);
    }
  }

  private void block(int depth, int length) {
    for (int done = 0; done < length; done++) {
      if (windowsOnly) {
        window(depth);
      } else {
        anything(depth);
      }
    }
  }

  private void window(int depth) {
    Local array = arrays.get(0);
    String slice =
        "%s[%s:2]".formatted(array, dice.oneOf("i", "i", "i + 2", "i + 2", "i + 4", "j", "3"));
    String pointer = script.fresh("w");
    int choice = dice.below(depth < 3 ? 12 : 7);
    if (choice < 3) {
      changeIndex();
    } else if (choice < 10) {
      script.line("reg ptr u8[2] %s = %s;", pointer, slice);
      if (choice < 5) {
        readAll(Local.of(pointer, new Type.Array(Type.Word.U8, 2), Storage.REG_PTR));
      } else {
        script.line("%s[:u16 0] = hash + 1;", pointer);
      }
      if (choice >= 7) {
        block(depth + 1, dice.between(1, 2));
        script.line("%s = %s;", slice, pointer);
      }
    } else if (choice == 10) {
      branch(depth);
    } else {
      loop(depth);
    }
  }

  private void anything(int depth) {
    switch (dice.below(depth < 2 ? 20 : 17)) {
      case 0, 1, 2 -> script.line("%s %s %s;", cell(), dice.oneOf("=", "=", "+="), dice.bits(8));
      case 3, 4, 5 -> script.line("hash *= 3; hash += (%du)%s;", script.bits(), cell());
      case 6, 7, 8 -> assign();
      case 9, 10 -> lend(depth);
      case 11 -> copyOrSwap();
      case 12, 13 -> call();
      case 14, 15 -> changeIndex();
      case 16 -> script.line("%s", fill(dice.among(arrays)));
      case 17 -> branch(depth);
      default -> loop(depth);
    }
  }

  private void branch(int depth) {
    script.line("if (z & %d) == 0 {", 1 << dice.below(3));
    block(depth + 1, dice.between(1, 3));
    script.line("} else {");
    block(depth + 1, dice.below(3));
    script.line("}");
  }

  private void loop(int depth) {
    String counter = script.fresh("n");
    script.line("reg %s %s;", script.word(), counter);
    script.line("for %s = 0 to %s {", counter, dice.oneOf("2", "3", "z & 3"));
    block(depth + 1, dice.between(2, 5));
    script.line("}");
  }

  private void assign() {
    int length = dice.among(arrays).length();
    script.line("%s = %s;", target(length), value(length));
  }

  /** Takes a slice into a pointer, runs arbitrary statements, and assigns the pointer back. */
  private void lend(int depth) {
    Local pointer =
        dice.among(arrays.stream().filter(each -> !each.name().equals("cells")).toList());
    String slice = target(pointer.length());
    script.line("%s = %s;", pointer, slice);
    script.line("%s[%s] += 1;", pointer, index(pointer.length()));
    block(depth + 1, dice.below(3));
    script.line("%s = %s;", slice, pointer);
  }

  private void copyOrSwap() {
    int length = dice.among(arrays).length();
    String one = target(length);
    String other = length == 2 && dice.oneIn(3) ? "pair" : target(length);
    if (dice.toss()) {
      script.line("%s = #copy(%s);", one, other);
    } else {
      script.line("%s, %s = #swap(%s, %s);", one, other, one, other);
    }
  }

  private void call() {
    String first = value(2);
    String second = value(2);
    String target = dice.oneIn(4) ? dice.oneOf("_", value(2)) : first;
    switch (dice.below(6)) {
      case 4 -> script.line("%s, %s = %slate(%s);", cell(), target, callees, first);
      case 3 -> script.line("%s = %sturn(%s);", target, callees, first);
      case 0 -> script.line("%s = %sset(%s);", target, callees, first);
      case 1 -> script.line("%s = %sown(%s);", target, callees, first);
      case 2 -> script.line("%s = %smix(%s, %s);", target, callees, first, second);
      default -> script.line("%s, %s = %sboth(%s, %s);", target, second, callees, first, second);
    }
  }

  /** Both indices stay 0 or 1. */
  private void changeIndex() {
    script.line(
        "%s;",
        dice.oneOf(
            "i ^= 1",
            "j = 1 - j",
            "i = j",
            "j = i",
            "i, j = #swap(i, j)",
            "saved = i",
            "i = saved",
            "j = hash & 1",
            "i = j if z < 5"));
  }

  private String cell() {
    Local array = dice.among(arrays);
    return "%s[%s]".formatted(array, index(array.length()));
  }

  /** Never the whole parameter, which must keep its region since it is returned. */
  private String target(int length) {
    String value = value(length);
    return value.equals("cells") ? "cells[0:8]" : value;
  }

  /** An array or a slice of that length; often a slice that has been taken before. */
  private String value(int length) {
    List<String> known =
        slicesTaken.stream().filter(each -> each.endsWith(":" + length + "]")).toList();
    if (!known.isEmpty() && dice.oneIn(3)) {
      return dice.among(known);
    }
    Local array = dice.among(arrays.stream().filter(each -> each.length() >= length).toList());
    if (array.length() == length) {
      return array.name();
    }
    String slice = "%s[%s:%d]".formatted(array, index(array.length() - length + 1), length);
    slicesTaken.add(slice);
    return slice;
  }

  private String index(int limit) {
    if (dice.toss()) {
      return String.valueOf(dice.below(limit));
    }
    String word = dice.oneIn(12) ? "(uint)(%s & 1)".formatted(cell()) : dice.oneOf("i", "j");
    return limit == 2
        ? word
        : dice.oneOf(word, "2 * " + word, "i + j", word + " + " + dice.below(limit - 1));
  }
}
