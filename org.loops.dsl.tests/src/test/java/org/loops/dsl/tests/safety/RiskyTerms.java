package org.loops.dsl.tests.safety;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.loops.dsl.ir.Type;
import org.loops.dsl.tests.harness.Dice;

/**
 * Expressions for a {@link RiskyProgram}. Small numbers abound, so that bounds are often just met.
 */
final class RiskyTerms {
  /** A variable that every function has. */
  record Word(String name, int bits, String flavour) {
    @Override
    public String toString() {
      return name;
    }

    String declaration() {
      return "reg %s%d %s".formatted(flavour, bits, name);
    }

    String asInt() {
      return (flavour.equals("si") ? "(sint)" : "(uint)") + name;
    }
  }

  /** An array that every function has. */
  record Cells(String name, int bits, int length) {
    int bytes() {
      return length * bits / 8;
    }
  }

  static final List<Word> WIDE =
      List.of(new Word("x", 64, "u"), new Word("y", 64, "u"), new Word("n", 64, "u"));
  static final List<Word> BYTES = List.of(new Word("c", 8, "u"), new Word("d", 8, "u"));
  static final List<Word> OTHERS =
      List.of(new Word("w", 32, "u"), new Word("u", 8, "ui"), new Word("s", 8, "si"));
  static final List<Word> WORDS = Stream.of(WIDE, BYTES, OTHERS).flatMap(List::stream).toList();
  static final List<Cells> ARRAYS =
      List.of(new Cells("a", 8, 16), new Cells("t", 8, 8), new Cells("q", 32, 4));

  private final Dice dice;
  private final int caution;

  /** The variables of the loops around, which may be read and not written. */
  final List<Word> counters = new ArrayList<>();

  /** One in {@code caution} of the choices is unsafe on purpose. */
  RiskyTerms(Dice dice, int caution) {
    this.dice = dice;
    this.caution = caution;
  }

  boolean slips() {
    return dice.oneIn(caution);
  }

  /** The limit, or now and then one more. */
  int atMost(int limit) {
    return slips() ? limit + 1 : limit;
  }

  Word readable() {
    return counters.isEmpty() || dice.toss() ? dice.among(WORDS) : dice.among(counters);
  }

  String constant(int bits) {
    return dice.oneIn(8)
        ? dice.value(Type.Word.of(bits)).toString()
        : "" + dice.below(dice.oneOf(3, 9, 18));
  }

  /** A plain word of that width. */
  String variable(int bits) {
    Word word = readable();
    String plain =
        word.flavour().equals("u") ? word.name() : "(%du)%s".formatted(word.bits(), word);
    return word.bits() == bits
        ? plain
        : "(%d%s)%s".formatted(bits, word.bits() < bits && dice.oneIn(5) ? "s" : "u", plain);
  }

  String atom(int bits) {
    return dice.oneIn(3) ? "(%du)%s".formatted(bits, constant(bits)) : variable(bits);
  }

  String word(int bits, int depth) {
    if (depth == 0) {
      return atom(bits);
    }
    String left = dice.toss() ? variable(bits) : word(bits, depth - 1);
    return switch (dice.below(12)) {
      case 0, 1, 2 -> "(%s %s %s)".formatted(left, dice.oneOf("+", "-"), atom(bits));
      case 3 -> "(%s %s %s)".formatted(left, dice.oneOf("*", "&", "|", "^"), atom(bits));
      case 4 -> "(%s & %d)".formatted(left, dice.oneOf(1, 3, 6, 7, 15, 5, 248));
      case 5 ->
          "(%s %s %s)"
              .formatted(
                  left,
                  dice.oneOf("<<", ">>", ">>s", "<<r"),
                  dice.oneIn(4) ? "(c & 3)" : dice.below(8));
      case 6 -> "(%s %s %s)".formatted(left, dice.oneOf("/", "%", "/s", "%s"), divisor(bits));
      case 7 -> "(%s%s)".formatted(dice.oneOf("!", "-"), left);
      case 8 -> "(%s ? %s : %s)".formatted(comparison(), left, atom(bits));
      case 9 ->
          "(%du)%s"
              .formatted(
                  bits, dice.oneIn(4) ? "TABLE[%s]".formatted(index(8)) : cell(dice.among(ARRAYS)));
      default -> left;
    };
  }

  private String divisor(int bits) {
    if (slips()) {
      return variable(bits);
    }
    return dice.toss() ? "" + dice.between(1, 9) : "((%s & 7) + 1)".formatted(variable(bits));
  }

  /** A {@code u64} that is below the limit, except for a deliberate mistake now and then. */
  String index(int limit) {
    if (slips()) {
      return dice.toss() ? variable(64) : "(%s + 1)".formatted(index(limit));
    }
    String value = word(64, dice.below(2));
    return switch (dice.below(4)) {
      case 0 -> "(64u)" + dice.below(limit);
      case 1 -> "(%s %% %d)".formatted(value, limit);
      case 2 -> "(%1$s < %2$d ? %1$s : %3$d)".formatted(variable(64), atMost(limit), limit - 1);
      default -> "(%s & %d)".formatted(value, Integer.highestOneBit(limit) - 1);
    };
  }

  String cell(Cells array) {
    if (dice.oneIn(5)) {
      int bits = dice.oneOf(8, 16, 32);
      return dice.toss()
          ? "%s.[:u%d %s]".formatted(array.name(), bits, index(array.bytes() - bits / 8 + 1))
          : "%s[#aligned :u%d %s]".formatted(array.name(), bits, index(array.bytes() * 8 / bits));
    }
    return "%s[%s]".formatted(array.name(), index(array.length()));
  }

  String comparison() {
    int bits = dice.oneOf(64, 64, 8, 32);
    String right = dice.toss() ? constant(bits) : variable(bits);
    return "%s %s %s"
        .formatted(
            dice.oneIn(4) ? word(bits, 1) : variable(bits),
            dice.oneOf("<", "<", "<=", ">", ">=", "==", "!=", "<s", ">=s"),
            right);
  }

  String condition() {
    return switch (dice.below(8)) {
      case 0 -> "%s %s %s".formatted(comparison(), dice.oneOf("&&", "||"), comparison());
      case 1 -> "(%s) %s (%s)".formatted(comparison(), dice.oneOf("==", "!="), comparison());
      case 2 -> dice.oneOf("b", "!b");
      default -> comparison();
    };
  }
}
