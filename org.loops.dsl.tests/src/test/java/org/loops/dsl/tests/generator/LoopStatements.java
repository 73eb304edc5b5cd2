package org.loops.dsl.tests.generator;

import java.math.BigInteger;
import java.util.Optional;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.tests.harness.Dice;

/**
 * Counted, for-each and {@code while} loops of a few iterations, often at the ends of their types.
 */
record LoopStatements(Scope scope) {
  private static final int ITERATIONS = 4;

  private Dice dice() {
    return scope.dice();
  }

  void any() {
    switch (dice().below(9)) {
      case 0, 1 -> indexing();
      case 2, 3 -> counted();
      case 4 -> unrolled();
      case 5, 6, 7 -> forEach();
      default -> countdown();
    }
  }

  /** A loop from 0, so that the counter can index arrays. */
  private void indexing() {
    boolean inHeader = dice().oneIn(3);
    Local counter = scope.fresh(Type.Word.of(scope.terms().width()), scope.someStorage());
    if (!inHeader) {
      scope.line("%s %s;", counter.kind(), counter);
    }
    String bound =
        dice().toss()
            ? String.valueOf(dice().between(0, ITERATIONS))
            : "(%s & 3)".formatted(scope.withoutMemory().terms().atom(counter.bits()));
    String clause = spillClause(counter);
    scope.line(
        "for %s%s = 0 to %s%s {", inHeader ? counter.kind() + " " : "", counter, bound, clause);
    body(scope.freezing(bound).with(counter.below(ITERATIONS)), counter);
    if (!inHeader) {
      new Blocks(scope).observe(counter);
    }
  }

  private void counted() {
    Type.Word type = scope.someType();
    boolean down = dice().toss();
    int step = dice().oneOf(1, 1, 2, 3, 8, 31);
    BigInteger from = dice().value(type);
    BigInteger distance = BigInteger.valueOf(dice().below(ITERATIONS * step + 1));
    BigInteger to =
        (down ? from.subtract(distance) : from.add(distance)).max(type.min()).min(type.max());
    Local counter = scope.declare(type, scope.someStorage());
    boolean inline = dice().oneIn(4);
    String start = inline ? from.toString() : disguised(from, type);
    String bound = inline ? to.toString() : disguised(to, type);
    String clause = inline ? "" : spillClause(counter);
    scope.line(
        "%sfor %s = %s %s %s, %d%s {",
        inline ? "#inline " : "", counter, start, down ? "downto" : "to", bound, step, clause);
    body(scope.with(counter.readOnly()), counter);
    new Blocks(scope).observe(counter);
  }

  /** The number itself, or a variable that holds it. */
  String disguised(BigInteger number, Type.Word type) {
    if (dice().toss()) {
      return number.toString();
    }
    Local holder = scope.fresh(type, scope.someStorage());
    scope.line("%s %s = %s;", holder.kind(), holder, number);
    return holder.name();
  }

  private String spillClause(Local position) {
    if (!position.isInRegister() || !dice().oneIn(3)) {
      return "";
    }
    if (dice().toss()) {
      return " [spill]";
    }
    Local slot = scope.fresh(position.type(), Storage.STACK);
    boolean mmx = scope.script().isX86() && position.bits() >= 32 && dice().toss();
    scope.line("%s %s %s;", mmx ? "#[mmx] reg" : "stack", slot.type(), slot);
    return " [spill=" + slot + "]";
  }

  private void unrolled() {
    Local counter = scope.declare(Type.INT, Storage.INLINE);
    int limit = dice().between(1, 3);
    scope.line(
        "for %s = %s%s {",
        counter,
        dice().toss() ? "0 to " + limit : limit - 1 + " downto -1",
        dice().oneOf("", "", ", 2"));
    body(scope.with(counter.below(limit)), counter);
  }

  private void forEach() {
    Domains.Choice domain = new Domains(scope).any();
    Optional<Local> index =
        dice().toss()
            ? Optional.of(scope.fresh(Type.Word.of(scope.terms().width()), scope.someStorage()))
            : Optional.empty();
    boolean inline = domain.isFixed() && dice().oneIn(4);
    boolean spilled =
        domain.isRolled()
            && !inline
            && index.map(Local::isInRegister).orElse(true)
            && domain.element().isInRegister()
            && dice().oneIn(4);
    scope.line(
        "%sfor %s%s in %s%s {",
        inline ? "#inline " : "",
        index.map(each -> each.kind() + " " + each + ", ").orElse(""),
        domain.element(),
        domain.text(),
        spilled ? " [spill]" : "");
    Scope inside = domain.inside();
    body(
        index.map(each -> inside.with(each.below(Domains.LONGEST))).orElse(inside),
        domain.element());
  }

  private void countdown() {
    int bits = scope.terms().width();
    Local left = scope.temporary(bits, "(%s & 3) + 1".formatted(scope.terms().atom(bits)));
    Scope inside = scope.with(left.readOnly()).leftBy("break", "continue");
    if (dice().toss()) {
      String also = dice().toss() ? "" : " && " + new Quantifiers(inside).maybe();
      String annotation = also.contains("for ") && dice().oneIn(3) ? "#[constant_time] " : "";
      scope.line("%swhile (%s > 0%s) {", annotation, left, also);
      scope.line("%s -= 1;", left);
      Blocks.nested(inside, ITERATIONS);
      scope.line("}");
      return;
    }
    Local zero = scope.declare(Type.BOOL, Storage.REG);
    scope.line("while {");
    // A `continue` here would start again before the count has changed.
    Blocks.nested(inside.leftBy("break"), ITERATIONS);
    if (scope.script().isX86()) {
      scope.line("_, _, _, %s, %s = #DEC_%d(%s);", zero, left, bits, left);
    } else {
      scope.line("%s -= 1; %s = %1$s == 0;", left, zero);
    }
    scope.line("} (!%s) {", zero);
    if (dice().toss()) {
      Blocks.nested(inside, ITERATIONS);
    }
    scope.line("}");
  }

  private void body(Scope inside, Local counter) {
    if (!dice().oneIn(4)) {
      new Blocks(inside).observe(counter);
    }
    Blocks.nested(inside.leftBy("break", "continue"), ITERATIONS);
    scope.line("}");
  }
}
