package org.loops.dsl.ir;

import java.util.Locale;
import java.util.StringJoiner;

/** Prints bit patterns as they are written, without the semicolon. */
final class PatternPrinter {
  private final ExpressionPrinter expressions;

  PatternPrinter(ExpressionPrinter expressions) {
    this.expressions = expressions;
  }

  String match(BitMatch match) {
    String source =
        match.source() instanceof BitMatch.Raw raw
            ? "["
                + text(raw.address())
                + raw.length().map(length -> " : " + text(length)).orElse("")
                + "]"
            : word(((BitMatch.Whole) match.source()).value());
    return pattern(match.pattern()) + " = " + source;
  }

  String build(BitBuild build) {
    String target =
        build.raw()
            ? "[" + text(((Place.Memory) build.target()).address()) + "]"
            : word(build.target());
    return target + " = " + pattern(build.pattern());
  }

  private String pattern(BitLayout pattern) {
    StringJoiner text =
        new StringJoiner(
            ", ", "#bits_" + pattern.order().name().toLowerCase(Locale.ROOT) + "(", ")");
    for (BitLayout.Segment segment : pattern.segments()) {
      String item = expressions.coerced(segment.item()).text();
      text.add(
          (segment.signed() ? "signed " : "")
              + (segment.little() ? "little " : "")
              + item
              + ":"
              + segment.width());
    }
    return (pattern.open() ? text.add("...") : text).toString();
  }

  /** Beside a pattern, a word in memory must show its size, or it would stand for raw bytes. */
  private String word(Expr value) {
    return value instanceof Place.Memory memory && memory.type().equals(Type.Word.U64)
        ? "[:u64 " + text(memory.address()) + "]"
        : text(value);
  }

  private String text(Expr expr) {
    return expressions.exact(expr).text();
  }
}
