package org.loops.dsl.tests.generator;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.loops.dsl.tests.harness.Dice;

/** Small random changes of an assembly text in AT&amp;T syntax. */
final class Edits {
  private static final Pattern INSTRUCTION = Pattern.compile("\t(?!endbr64)[a-z].*");
  private static final Pattern NUMBER = Pattern.compile("(?<=\\$)\\d{1,9}\\b|\\b\\d+(?=\\(%r[^i])");

  /** Each may take the place of another in its row. */
  private static final List<List<String>> ALIKE =
      Stream.of(
              "\tadd \tsub \txor \tor \tand \tadc \tsbb",
              "\tshl \tshr \tsar \trol \tror",
              "\tinc \tdec \tneg \tnot",
              "\tjb\t \tjbe\t \tja\t \tjae\t \tje\t \tjne\t \tjl\t \tjge\t",
              "\tmovz \tmovs",
              "%rax %rcx %rdx %rbx %rsi %rdi",
              "%eax %ecx %edx %ebx %esi %edi",
              "mm0 mm1 mm2 mm3")
          .map(row -> List.of(row.split(" ", -1)))
          .toList();

  private Edits() {}

  /** Changes, drops or repeats one instruction, or exchanges two. */
  static String one(String assembly, Dice dice) {
    List<String> lines = new ArrayList<>(assembly.lines().toList());
    List<Integer> places =
        IntStream.range(0, lines.size())
            .filter(at -> INSTRUCTION.matcher(lines.get(at)).matches())
            .boxed()
            .toList();
    int at = dice.among(places);
    String line = lines.get(at);
    List<String> variants = variants(line);
    switch (dice.below(variants.isEmpty() ? 3 : 8)) {
      case 0 -> lines.remove(at);
      case 1 -> lines.add(at, line);
      case 2 -> Collections.swap(lines, at, places.get(Math.max(0, places.indexOf(at) - 1)));
      default -> lines.set(at, dice.among(variants));
    }
    return String.join("\n", lines) + "\n";
  }

  private static List<String> variants(String line) {
    List<String> variants = new ArrayList<>();
    variants.add(
        NUMBER.matcher(line).replaceFirst(found -> "" + (Long.parseLong(found.group()) ^ 1)));
    for (List<String> row : ALIKE) {
      row.forEach(old -> row.forEach(other -> variants.add(line.replaceFirst(old, other))));
    }
    variants.removeIf(line::equals);
    return variants;
  }
}
