package org.loops.dsl.ir.print;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.loops.dsl.ir.BitBuild;
import org.loops.dsl.ir.BitLayout;
import org.loops.dsl.ir.BitMatch;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;

/** Prints bit patterns as they are written, without the semicolon. */
record PatternPrinter(ExpressionPrinter expressions) {

  String match(BitMatch match) {
    String source =
        match.source() instanceof BitMatch.Whole whole
            ? word(whole.value())
            : match.sourceParts().stream().map(this::text).collect(joining(" : ", "[", "]"));
    List<String> parts = segments(match.pattern());
    for (BitMatch.Run run : match.runs()) {
      parts.add(bytes(run.address(), run.length()));
      parts.addAll(segments(run.following()));
    }
    if (match.isOpen()) {
      parts.add("..." + match.rest().map(rest -> bytes(rest.address(), rest.length())).orElse(""));
    }
    return pattern(match.pattern().order(), parts) + " = " + source;
  }

  String build(BitBuild build) {
    String target =
        build.raw()
            ? "[" + text(((Place.Memory) build.target()).address()) + "]"
            : word(build.target());
    return target + " = " + pattern(build.pattern().order(), segments(build.pattern()));
  }

  private static String pattern(BitLayout.Order order, List<String> parts) {
    return "#bits_%s(%s)"
        .formatted(order.name().toLowerCase(Locale.ROOT), String.join(", ", parts));
  }

  private List<String> segments(BitLayout layout) {
    List<String> texts = new ArrayList<>();
    for (BitLayout.Segment segment : layout.segments()) {
      String item = expressions.coerced(segment.item()).text();
      boolean isBare = segment.item() instanceof Place || segment.item() instanceof Expr.Constant;
      String prefix = (segment.signed() ? "signed " : "") + (segment.little() ? "little " : "");
      texts.add(prefix + (isBare ? item : "(" + item + ")") + ":" + segment.width());
    }
    return texts;
  }

  private String bytes(Expr address, Expr length) {
    return "[" + text(address) + " : " + text(length) + "]";
  }

  /** Beside a pattern, a word in memory must show its size, or it would stand for raw bytes. */
  private String word(Expr value) {
    return value instanceof Place.Memory memory && memory.type().equals(expressions.pointer())
        ? "[:" + memory.type() + " " + text(memory.address()) + "]"
        : text(value);
  }

  private String text(Expr expr) {
    return expressions.exact(expr).text();
  }
}
