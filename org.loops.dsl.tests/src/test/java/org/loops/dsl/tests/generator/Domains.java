package org.loops.dsl.tests.generator;

import java.math.BigInteger;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.tests.harness.Dice;

/** What a for-each or a quantified loop runs over. */
record Domains(Scope scope) {
  static final int LONGEST = 4;

  /**
   * A domain, whose element is declared already.
   *
   * @param inside the scope of the loop's body
   * @param isFixed whether the loop can be unrolled
   * @param isRolled whether it need not be
   */
  record Choice(String text, Local element, Scope inside, boolean isFixed, boolean isRolled) {}

  private Dice dice() {
    return scope.dice();
  }

  Choice any() {
    return dice().oneIn(10) ? integers("(x..2)", "(1 - x..1)", "(x..<3)") : repeatable();
  }

  /** One that does not read the element's old value, and so can stand in another loop's head. */
  Choice repeatable() {
    Choice domain = forwards();
    return dice().oneIn(3)
        ? new Choice(
            "reversed " + domain.text(),
            domain.element(),
            domain.inside(),
            domain.isFixed(),
            domain.isRolled())
        : domain;
  }

  private Choice forwards() {
    Optional<Local> array = scope.any(Local::isArray);
    if (array.isPresent() && dice().toss()) {
      return cells(array.get());
    }
    return switch (dice().below(9)) {
      case 0 -> integers("(2, 0, 1)", "(0..2)", "(0..<3)");
      case 1, 2 -> listed();
      case 3, 4 -> scope.hasMemory() ? memory() : range();
      default -> range();
    };
  }

  private Choice cells(Local array) {
    int bits = dice().oneIn(4) ? Math.min(array.bits(), scope.terms().width()) : array.bits();
    Local element = scope.declare(Type.Word.of(bits), scope.someStorage());
    int length = dice().between(1, Math.min(array.length(), LONGEST));
    Terms terms = scope.terms();
    int starts = array.length() - length + 1;
    String start = array.isArrayInMemory() ? terms.index(starts) : terms.fixedIndex(starts);
    boolean isFixed = !array.isArrayInMemory() || dice().toss();
    String count = isFixed ? String.valueOf(length) : count(length);
    String text = "%s[%s:%s]".formatted(array, start, count);
    Scope inside =
        scope.freezing(dice().toss() ? start + " " + count : text).with(element.readOnly());
    return new Choice(text, element, inside, isFixed, array.isArrayInMemory());
  }

  private Choice memory() {
    int bits = dice().oneIn(8) ? scope.script().held(128) : scope.terms().width();
    Local element = scope.declare(Type.Word.of(bits), scope.someStorage());
    String address = scope.terms().address(LONGEST * bits / Byte.SIZE).orElseThrow();
    boolean isFixed = dice().oneIn(3);
    String count = isFixed ? String.valueOf(dice().below(LONGEST + 1)) : count(LONGEST);
    String text =
        "[%s%s : %s]".formatted(bits == Byte.SIZE ? "" : ":u" + bits + " ", address, count);
    return new Choice(text, element, scope.freezing(text).with(element.readOnly()), isFixed, true);
  }

  /** A run-time length of at most that, which may be 0, or negative if it is signed. */
  private String count(int most) {
    int bits = scope.terms().width();
    int mask = Integer.highestOneBit(most + 1) - 1;
    // A negative length is an error if it is a constant, which a writable word never is.
    return scope
        .any(each -> each.is(bits) && each.writable() && !each.mmx())
        .filter(word -> dice().oneIn(3))
        .map(word -> "((%dsi)(%s & %d) - 1)".formatted(bits, word.name(), mask))
        .orElseGet(() -> "(%s & %d)".formatted(scope.withoutMemory().terms().atom(bits), mask));
  }

  private Choice listed() {
    Local element = scope.declare(Type.Word.of(scope.terms().width()), scope.someStorage());
    String text =
        Stream.generate(() -> scope.terms().word(element.bits(), dice().below(2)))
            .limit(dice().between(2, 3))
            .collect(Collectors.joining(", ", "(", ")"));
    return new Choice(text, element, scope.with(element.readOnly()), true, false);
  }

  /** The element is an {@code inline int}, whose old value may be where the range starts. */
  private Choice integers(String... domains) {
    Local element = scope.fresh(Type.INT, Storage.INLINE);
    scope.line("%s %s = %d;", element.kind(), element, dice().below(2));
    String text = dice().oneOf(domains).replace("x", element.name());
    return new Choice(text, element, scope.with(element.below(3)), true, false);
  }

  private String dots() {
    return dice().oneOf("..", "..<");
  }

  private Choice range() {
    if (dice().toss()) {
      Local element = scope.declare(Type.Word.of(scope.terms().width()), scope.someStorage());
      String high = "(%s & 3)".formatted(scope.withoutMemory().terms().atom(element.bits()));
      String text = "(%d%s%s)".formatted(dice().below(3), dots(), high);
      return new Choice(
          text, element, scope.freezing(high).with(element.below(LONGEST)), false, true);
    }
    Type.Word type = scope.someType();
    Local element = scope.declare(type, scope.someStorage());
    BigInteger low = dice().value(type);
    BigInteger high =
        low.add(BigInteger.valueOf(dice().between(-1, LONGEST - 1)))
            .max(type.min())
            .min(type.max());
    boolean fixed = dice().oneIn(3);
    LoopStatements loops = new LoopStatements(scope);
    String text =
        "(%s%s%s)"
            .formatted(
                fixed ? low : loops.disguised(low, type),
                dots(),
                fixed ? high : loops.disguised(high, type));
    return new Choice(text, element, scope.with(element.readOnly()), fixed, true);
  }
}
