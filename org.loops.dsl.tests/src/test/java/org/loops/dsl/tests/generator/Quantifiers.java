package org.loops.dsl.tests.generator;

import java.util.Optional;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.tests.harness.Dice;

/** Quantified loops, nested and combined, in each place where they can stand. */
record Quantifiers(Scope scope) {
  private Dice dice() {
    return scope.dice();
  }

  void statement() {
    if (dice().oneIn(3)) {
      search();
      return;
    }
    if (scope.hasMemory() && scope.hasRoomFor(1) && dice().oneIn(5)) {
      storeWhereItSays();
      return;
    }
    Local target = scope.terms().variable(scope.terms().width());
    String condition = combination(1);
    String annotation = dice().oneIn(3) ? "#[constant_time] " : "";
    if (dice().toss()) {
      scope.line("%s%s = %s;", annotation, target, condition);
    } else {
      scope.line("%sif %s {", annotation, condition);
      Blocks.nested(scope, 1);
      scope.line("}");
    }
  }

  /** The loop's statements set the index of the place that receives its answer. */
  private void storeWhereItSays() {
    Local index = scope.temporary(scope.bits(), "0");
    Domains.Choice domain = new Domains(scope).any();
    scope.line(
        "%s[:u8 memory + %s] = for all %s in %s: { %2$s = (%5$du)%3$s; %2$s &= 15; } (%2$s != 7);",
        dice().toss() ? "#[constant_time] " : "",
        index,
        domain.element(),
        domain.text(),
        scope.bits());
  }

  /** Reads the element that has decided. */
  private void search() {
    Domains.Choice domain = new Domains(scope).any();
    String quantifier = dice().oneOf("any", "2", "all", "none");
    String sign = quantifier.equals("all") || quantifier.equals("none") ? "!" : "";
    Optional<Local> index =
        dice().toss()
            ? Optional.of(scope.fresh(Type.Word.of(scope.terms().width()), scope.someStorage()))
            : Optional.empty();
    String position = index.map(each -> " " + each.kind() + " " + each + ",").orElse("");
    scope.line("if %s%s {", sign, loop(quantifier + position, domain, 1));
    index.ifPresent(new Blocks(scope)::observe);
    if (domain.element().storage() != Storage.INLINE) {
      new Blocks(scope).observe(domain.element());
    }
    Blocks.nested(scope, 1);
    scope.line("}");
  }

  /** A quantified loop, or a condition without one. */
  String maybe() {
    return dice().toss() ? loop(0) : scope.terms().condition(0);
  }

  private String combination(int depth) {
    String first = dice().oneOf("", "", "!") + loop(depth);
    String operator = dice().oneOf("&&", "||");
    return switch (dice().below(4)) {
      case 0 -> "(%s %s %s)".formatted(first, operator, maybe());
      case 1 -> "(%s %s %s)".formatted(maybe(), operator, first);
      default -> first;
    };
  }

  private String loop(int depth) {
    // The count is set ahead of the whole statement, where no outer element has a value yet.
    if (depth > 0 && dice().oneIn(4)) {
      int bits = scope.terms().width();
      Local count = scope.temporary(bits, "(%s & 3)".formatted(scope.terms().atom(bits)));
      return loop(count.name(), new Domains(scope).any(), depth);
    }
    return loop(
        dice().oneOf("any", "all", "none", "1", "2", "3"), new Domains(scope).repeatable(), depth);
  }

  private String loop(String quantifier, Domains.Choice domain, int depth) {
    Scope inside = domain.inside().nested(Domains.LONGEST);
    Local element = domain.element();
    int bits = Math.min(Long.SIZE, Math.max(element.bits(), Byte.SIZE));
    String read = "((%du)%s)".formatted(bits, element);
    String condition =
        depth > 0 && inside.hasRoomFor(1) && dice().oneIn(3)
            ? new Quantifiers(inside).combination(depth - 1)
            : dice().toss() ? inside.terms().comparison(read, bits) : inside.terms().condition(1);
    String statements =
        dice().toss() ? "{ hash *= 3; hash += (%du)%s; } ".formatted(scope.bits(), element) : "";
    return "(for %s %s in %s: %s(%s))"
        .formatted(quantifier, element, domain.text(), statements, condition);
  }
}
