package org.loops.dsl.frontend.context;

import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Variable;

/** Pieces of messages. */
public final class Wording {
  private static final int LONGEST_QUOTE = 40;

  private Wording() {}

  /** The source text in backquotes if it is short, and otherwise a description. */
  public static String quoted(Span span, String description) {
    boolean brief = span.end() - span.start() <= LONGEST_QUOTE && span.text().lines().count() <= 1;
    return brief ? "`" + span.text() + "`" : description;
  }

  /** As in "no results", "1 result" and "2 results". */
  public static String count(int number, String noun) {
    return (number == 0 ? "no" : String.valueOf(number)) + " " + noun + (number == 1 ? "" : "s");
  }

  public static String declaredAs(Variable variable) {
    return "declared as `%s`".formatted(Symbol.detailOf(variable));
  }
}
