package org.loops.dsl.tests.generator;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.tests.harness.Dice;

/** Bit patterns over words, arrays and memory: matched, tested and built. */
record PatternStatements(Scope scope) {
  /** Where the bits are. The size of {@code [address]} is not checked. */
  private record Carrier(String text, int bits, boolean raw) {}

  private enum Use {
    MATCH,
    TEST,
    BUILD
  }

  private Dice dice() {
    return scope.dice();
  }

  void any() {
    if (dice().oneIn(4)) {
      everyWidth();
    } else if (dice().toss()) {
      Carrier source = carrier(false);
      Scope rest = scope.hiding(source.text());
      scope.line("%s = %s;", new PatternStatements(rest).pattern(source, Use.MATCH), source.text());
      new Blocks(rest).close();
    } else {
      Carrier target = carrier(true);
      scope.line("%s = %s;", target.text(), pattern(target, Use.BUILD));
    }
  }

  /** One pattern for each iteration of an unrolled loop. */
  private void everyWidth() {
    Local width = scope.fresh(Type.INT, Storage.INLINE);
    Local source = word(scope.bits(), false);
    Local field = scope.declare(scope.script().word(), Storage.REG);
    int first = dice().between(1, scope.bits() - 4);
    String order = dice().oneOf("msb", "lsb");
    scope.line("for inline int %s = %d to %d {", width, first, first + dice().between(1, 3));
    if (dice().toss()) {
      scope.line(
          "#bits_%s(_:%d - %s, %s:%s) = %s;", order, scope.bits(), width, field, width, source);
      scope.line("hash = #bits_%s(hash:%d - %s, %s:%s);", order, scope.bits(), width, field, width);
    } else {
      scope.line(
          "if #bits_%s(%s:%s, 1:1, ...) = %s { hash += %s; } else { hash *= 5; }",
          order, field, width, source, field);
    }
    scope.line("}");
  }

  void test() {
    Carrier source = carrier(false);
    String text = source.text();
    if (source.raw() && dice().toss()) {
      String slack = "(%s & 1)".formatted(scope.terms().atom(scope.bits()));
      String length = "%d %s %s".formatted(source.bits() / 8, dice().oneOf("+", "-"), slack);
      text = text.replaceFirst("]$", " : " + scope.temporary(scope.bits(), length) + "]");
    }
    Scope rest = scope.hiding(text);
    new Blocks(scope).branch(new PatternStatements(rest).pattern(source, Use.TEST) + " = " + text);
    new Blocks(rest).close();
  }

  private Carrier carrier(boolean written) {
    Terms terms = scope.terms();
    Optional<Local> array = scope.any(each -> each.isArray() && (each.writable() || !written));
    if (array.isPresent() && dice().toss()) {
      Local cells = array.get();
      int length = dice().between(1, Math.min(cells.length(), 160 / cells.bits()));
      String slice =
          cells.isArrayInMemory()
              ? terms.slice(cells, length)
              : "%s[%s:%d]".formatted(cells, terms.fixedIndex(cells.length() - length + 1), length);
      return new Carrier(slice, length * cells.bits(), false);
    }
    int bytes = dice().between(1, 13);
    Optional<String> address = dice().toss() ? terms.address(bytes) : Optional.empty();
    if (address.isPresent()) {
      return new Carrier("[" + address.get() + "]", 8 * bytes, true);
    }
    Local word = word(terms.width(), written);
    return new Carrier(word.name(), word.bits(), false);
  }

  private String pattern(Carrier carrier, Use use) {
    boolean msb = dice().toss();
    List<String> segments = new ArrayList<>();
    for (int left = carrier.bits(); left > 0; ) {
      int bits = scope.terms().width();
      int width =
          Math.min(left, dice().oneOf(bits, 8, dice().between(1, bits), dice().between(1, bits)));
      if (use == Use.TEST && dice().oneIn(4)) {
        width = Math.min(left, dice().between(1, 2));
        segments.add(dice().bits(width) + ":" + width);
      } else if (dice().oneIn(5)) {
        segments.add((use == Use.BUILD ? dice().bits(width) : "_") + ":" + width);
      } else if (use == Use.BUILD && dice().oneIn(4)) {
        segments.add("(%s):%s".formatted(scope.terms().word(bits, 1), width));
      } else {
        String signed = dice().oneIn(4) ? "signed " : "";
        String little = msb && width % 8 == 0 && dice().toss() ? "little " : "";
        segments.add(signed + little + item(bits, use) + ":" + width);
      }
      left -= width;
      if (use != Use.BUILD && left > 0 && !carrier.raw() && dice().oneIn(8)) {
        segments.add("...");
        break;
      }
    }
    return "#bits_%s(%s)".formatted(msb ? "msb" : "lsb", String.join(", ", segments));
  }

  private String item(int bits, Use use) {
    Optional<Local> array =
        scope.any(
            each -> each.isArray() && each.bits() == bits && (each.writable() || use == Use.BUILD));
    return array.isPresent() && dice().oneIn(3)
        ? "%s[%d]".formatted(array.get(), dice().below(array.get().length()))
        : word(bits, use != Use.BUILD).name();
  }

  private Local word(int bits, boolean written) {
    return scope
        .any(each -> each.is(bits) && !written)
        .orElseGet(() -> scope.terms().variable(bits));
  }
}
