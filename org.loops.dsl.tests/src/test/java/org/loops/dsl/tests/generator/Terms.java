package org.loops.dsl.tests.generator;

import java.math.BigInteger;
import java.util.Optional;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.tests.harness.Dice;

/** Expressions and places that are safe whatever the variables hold. */
record Terms(Scope scope) {
  private Dice dice() {
    return scope.dice();
  }

  int width() {
    return scope.script().held(dice().oneOf(8, 16, 32, 32, 64, 64, 64));
  }

  String word(int bits) {
    return word(bits, dice().oneOf(0, 1, 1, 1, 2, 2, 3));
  }

  /** Has exactly the type {@code u<bits>}. */
  String word(int bits, int depth) {
    if (depth == 0) {
      return atom(bits);
    }
    if (bits > Long.SIZE) {
      return vector(bits, depth);
    }
    if (!scope.script().isX86() && dice().oneIn(8)) {
      return truncating(bits);
    }
    String left = word(bits, depth - 1);
    return switch (dice().below(14)) {
      case 0, 1, 2, 3, 4 ->
          "(%s %s %s)".formatted(left, ringOperator(), word(bits, dice().below(depth)));
      case 5 -> "(%s %s%du %s)".formatted(atLeast(bits), ringOperator(), bits, atLeast(bits));
      case 6, 7 -> "(%s %s %s)".formatted(left, shiftOperator(), count(bits));
      case 8 -> "(%s%s)".formatted(dice().oneOf("!", "-"), left);
      case 9 -> "(%s %s)".formatted(left, division(bits));
      case 10 -> "(%s ? %s : %s)".formatted(condition(depth - 1), left, atom(bits));
      case 11 ->
          "((%s + (%s * %d)) + %s)"
              .formatted(left, atom(bits), dice().oneOf(1, 2, 3, 4, 8, 9, 12), literal(bits));
      case 12 -> "((!%s) & %s)".formatted(left, atom(bits));
      default -> "((%d%s)%s)".formatted(bits, dice().oneOf("u", "s"), word(width(), depth - 1));
    };
  }

  /** An operator that must not see the upper bits of its operands, nor those of a count. */
  private String truncating(int bits) {
    String left = atom(scope.bits());
    String right = atom(scope.bits());
    String suffix = bits + dice().oneOf("u", "s");
    return switch (dice().below(3)) {
      case 0 -> "(%s %s%s %s)".formatted(left, dice().oneOf("<<", ">>"), suffix, right);
      case 1 -> "(%s /%du (%s | 1))".formatted(left, bits, right);
      default -> "((%s <%s %s) ? %s : %s)".formatted(left, suffix, right, atom(bits), atom(bits));
    };
  }

  /** A word of this width or a wider one, for places where Jasmin truncates without a cast. */
  String atLeast(int bits) {
    return word(dice().oneIn(4) ? Math.max(bits, width()) : bits, dice().below(2));
  }

  String ringOperator() {
    return dice().oneOf("+", "+", "-", "-", "*", "&", "|", "^", "^");
  }

  String shiftOperator() {
    return dice().oneOf("<<", ">>", ">>s", "<<r", ">>r");
  }

  String count(int bits) {
    return dice().oneIn(3)
        ? "(%s & %d)".formatted(atom(width()), dice().oneOf(3, bits - 1, Math.max(bits, 32) - 1))
        : String.valueOf(dice().oneOf(1, bits - 1, dice().below(bits), dice().below(bits + 9)));
  }

  /** An operator with a divisor that is neither 0 nor, if signed, -1. */
  String division(int bits) {
    String operator = dice().oneOf("/", "%");
    return dice().toss()
        ? "%s (%s | 1)".formatted(operator, atom(bits))
        : "%ss (%s((%s >> 2) | 2))".formatted(operator, dice().oneOf("", "-"), atom(bits));
  }

  private String vector(int bits, int depth) {
    int lane = dice().oneOf(16, 32, 64);
    String shape = bits / lane + "u" + lane;
    String left = word(bits, depth - 1);
    return switch (dice().below(6)) {
      case 0, 1 -> "(%s %s%s %s)".formatted(left, dice().oneOf("+", "-"), shape, atom(bits));
      case 2 -> "(%s %s %s)".formatted(left, dice().oneOf("&", "|", "^"), atom(bits));
      case 3 -> "(%s %s%s %d)".formatted(left, dice().oneOf("<<", ">>"), shape, dice().below(70));
      case 4 -> "((!%s) & %s)".formatted(left, atom(bits));
      default -> "((%du)%s)".formatted(bits, word(dice().oneOf(32, 64, 128, 256), depth - 1));
    };
  }

  String condition() {
    return condition(dice().oneOf(0, 0, 1, 1, 2));
  }

  String condition(int depth) {
    if (depth > 0 && dice().toss()) {
      String operator = dice().oneOf("&&", "&&", "||", "||", "==", "!=");
      return dice().oneIn(5)
          ? "(!%s)".formatted(condition(depth - 1))
          : "(%s %s %s)".formatted(condition(depth - 1), operator, condition(0));
    }
    int bits = width();
    return dice().oneIn(4)
        ? "((%s & %d) %s 0)".formatted(atom(bits), 1 << dice().below(8), dice().oneOf("==", "!="))
        : comparison(word(bits, depth), bits);
  }

  String comparison(String left, int bits) {
    String operator = dice().oneOf("==", "!=", "<", "<=", ">", ">=", "<s", "<=s", ">s", ">=s");
    return "(%s %s %s)".formatted(left, operator, atom(bits));
  }

  String literal(int bits) {
    Type.Word type = Type.Word.of(bits);
    BigInteger value = dice().toss() ? dice().value(type) : dice().bits(dice().oneOf(4, bits));
    return "0x" + value.toString(16);
  }

  String atom(int bits) {
    Optional<String> found =
        switch (dice().below(10)) {
          case 0 -> Optional.empty();
          case 1, 2 -> cell(bits, false);
          case 3 -> inMemory(bits);
          case 4 -> converted(bits);
          default -> scope.any(each -> each.is(bits)).map(Local::name).or(() -> converted(bits));
        };
    return found.orElseGet(() -> "((%du)%s)".formatted(bits, literal(bits)));
  }

  private Optional<String> converted(int bits) {
    return scope
        .any(each -> !each.isArray() && each.bits() <= Long.SIZE)
        .map(word -> "((%d%s)%s)".formatted(bits, bits > 64 || dice().toss() ? "u" : "s", word));
  }

  /** Something to write, which is declared on the spot if there is nothing else. */
  String place(int bits) {
    Optional<String> found =
        switch (dice().below(8)) {
          case 0, 1 -> cell(bits, true);
          case 2 -> inMemory(bits);
          default -> Optional.empty();
        };
    return found.orElseGet(() -> variable(bits).name());
  }

  /** A writable word. */
  Local variable(int bits) {
    return scope
        .any(each -> each.is(bits) && each.writable())
        .orElseGet(() -> introduce(scope.fresh(Type.Word.of(bits), scope.someStorage())));
  }

  /** A writable word in its usual kind of register. */
  Local register(int bits) {
    return scope
        .any(each -> each.is(bits) && each.writable() && each.isInRegister())
        .orElseGet(() -> introduce(scope.fresh(Type.Word.of(bits), Storage.REG)));
  }

  Local introduce(Local word) {
    boolean parksInMmx = word.isInRegister() && word.is(Long.SIZE) && dice().oneIn(8);
    scope.line(
        "%s%s %s = %s;",
        parksInMmx ? "#[spill_to_mmx] " : "", word.kind(), word, word(word.bits(), 1));
    scope.add(word);
    return word;
  }

  private Optional<String> cell(int bits, boolean written) {
    return scope
        .any(
            each ->
                each.isArray()
                    && (each.writable() || !written)
                    && (each.isArrayInMemory() ? each.bytes() >= bits / 8 : each.bits() == bits))
        .map(array -> cell(array, bits));
  }

  String cell(Local array, int bits) {
    if (!array.isArrayInMemory()) {
      return "%s[%s]".formatted(array, fixedIndex(array.length()));
    }
    int bytes = bits / Byte.SIZE;
    if (dice().oneIn(5)) {
      return "%s.[:u%d %s]".formatted(array, bits, anyIndex(array.bytes() - bytes + 1));
    }
    String view = array.bits() == bits ? "" : ":u" + bits + " ";
    return "%s[%s%s]".formatted(array, view, anyIndex(array.bytes() / bytes));
  }

  /** An index below the limit that is known at compile time. */
  String fixedIndex(int limit) {
    return counter(limit, true).orElseGet(() -> String.valueOf(dice().below(limit)));
  }

  /** An index below the limit, which may read arrays and memory. */
  String anyIndex(int limit) {
    return dice().oneIn(6)
        ? "(uint)(%s & %d)".formatted(atom(width()), Integer.highestOneBit(limit) - 1)
        : index(limit);
  }

  /** An index below the limit, which reads only words. */
  String index(int limit) {
    if (dice().toss()) {
      return counter(limit, false).orElseGet(() -> String.valueOf(dice().below(limit)));
    }
    int span = Integer.highestOneBit(dice().between(1, limit));
    int rest = dice().between(0, limit - span);
    return converted(width())
        .map(word -> "(uint)(%s & %d)%s".formatted(word, span - 1, rest > 0 ? " + " + rest : ""))
        .orElse("0");
  }

  private Optional<String> counter(int limit, boolean fixed) {
    return scope
        .any(each -> each.limit() > 0 && each.limit() <= limit && (!fixed || each.bits() == 0))
        .map(
            counter ->
                dice()
                    .oneOf(
                        counter.name(),
                        "%d - (int)%s".formatted(limit - 1, counter),
                        "(int)%s + %d".formatted(counter, limit - counter.limit())))
        .map(index -> index.replace("(int)", "(uint)"));
  }

  /** So many cells of an array in memory. */
  String slice(Local array, int length) {
    return length == array.length() && dice().toss()
        ? array.name()
        : "%s[%s:%d]".formatted(array, index(array.length() - length + 1), length);
  }

  Optional<String> inMemory(int bits) {
    return address(bits / Byte.SIZE).map(address -> "[:u%d %s]".formatted(bits, address));
  }

  /** An address in the buffer, with room for so many bytes. */
  Optional<String> address(int bytes) {
    if (!scope.hasMemory()) {
      return Optional.empty();
    }
    int scale = dice().oneOf(1, 2, 3, 4, 8);
    String base = "memory + " + dice().below(Scope.MEMORY_BYTES - bytes - 7 * scale + 1);
    Optional<String> index = dice().toss() ? converted(scope.bits()) : Optional.empty();
    return Optional.of(
        index.map(word -> "%s + %d * (%s & 7)".formatted(base, scale, word)).orElse(base));
  }
}
