package org.loops.dsl.tests.generator;

import java.util.ArrayList;
import java.util.List;
import org.loops.dsl.tests.harness.Dice;

/** Matches with runs, rests and guards, in {@code if} and {@code while}, on the buffer. */
record ParsingStatements(Scope scope) {
  /** An iteration of a {@code while} takes at least 2 of at most 15 bytes. */
  private static final int ITERATIONS = 7;

  private Dice dice() {
    return scope.dice();
  }

  void any() {
    if (!scope.hasMemory() || !scope.hasRoomFor(3)) {
      chain();
      return;
    }
    Local at = scope.temporary(scope.bits(), scope.terms().address(16).orElseThrow());
    int bits = scope.terms().width();
    Local left = scope.temporary(bits, "(%s & 15)".formatted(scope.terms().atom(bits)));
    Local size = scope.temporary(scope.terms().width(), "9");
    boolean loops = dice().toss();
    String rest = "...[%s : %s]".formatted(at, left);
    String condition =
        "#bits_%s(%s%s) = [%s : %s]%s"
            .formatted(
                dice().oneOf("msb", "lsb"),
                String.join(", ", segments(size)),
                loops ? ", " + rest : dice().oneOf(", " + rest, ", ...", ""),
                at,
                left,
                dice().toss() ? "" : " && " + scope.with(size.readOnly()).terms().condition(0));
    // The address differs from run to run, so it stays out of scope.
    Scope inside = scope.with(left.readOnly(), size.readOnly());
    if (loops) {
      scope.line("while (%s) {", condition);
      new Blocks(scope).observe(size);
      Blocks.nested(inside.leftBy("break", "continue"), ITERATIONS);
      scope.line("}");
    } else {
      new Blocks(inside).branch(condition);
    }
    scope.line("hash += %s - memory;", at);
    new Blocks(scope).observe(left);
    new Blocks(scope).observe(size);
  }

  private List<String> segments(Local size) {
    List<String> segments = new ArrayList<>();
    for (int runs = dice().between(1, 2); runs > 0; runs--) {
      int width = dice().between(1, 2);
      segments.add(dice().oneOf("_:1", "_:1", "1:1"));
      segments.add("%s:%d, _:%d".formatted(size, width, 7 - width));
      segments.add("[_ : %s]".formatted(dice().oneOf(size.name(), "2 * " + size, "1")));
    }
    segments.add("_:8");
    return segments;
  }

  /** Matches on words, among conditions. Each one that succeeds sets its field. */
  private void chain() {
    Local source = scope.temporary(scope.bits(), scope.terms().word(scope.bits(), 1));
    Local field = scope.temporary(scope.bits(), "7");
    Scope inside = scope.with(field.readOnly());
    List<String> links = new ArrayList<>();
    for (int count = dice().between(2, 3); count > 0; count--) {
      links.add(
          dice().oneIn(3)
              ? new Quantifiers(scope).maybe()
              : "#bits_lsb(_:%d, %d:1, %s:9, ...) = %s"
                  .formatted(dice().below(scope.bits() - 14), dice().below(2), field, source));
    }
    new Blocks(inside).branch(String.join(" && ", links));
    new Blocks(scope).observe(field);
  }
}
