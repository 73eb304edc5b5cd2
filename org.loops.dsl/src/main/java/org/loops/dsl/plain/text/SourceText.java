package org.loops.dsl.plain.text;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.diagnostics.Span;

/**
 * Copies a span of the source with its edits made and without its comments. The copy is the same
 * whichever line ends the file has, and no string in it spans two lines.
 */
final class SourceText {
  /** A line that is not blank. Its origin is its first character. */
  record Line(String text, Span origin, boolean followsBlank) {}

  private final Span whole;
  private final String source;
  private final List<Line> lines = new ArrayList<>();
  private final StringBuilder line = new StringBuilder();
  private int at;
  private int origin = -1;
  private boolean hasComment;
  private boolean followsBlank;

  private SourceText(Span whole) {
    this.whole = whole;
    this.source = whole.file().text();
    this.at = whole.start();
  }

  /** Takes edits in the order of the text, and makes those that fall inside the span. */
  static List<Line> lines(Span span, List<Fix.Edit> edits) {
    SourceText copy = new SourceText(span);
    for (Fix.Edit edit : edits) {
      if (isInside(edit.span(), span) && edit.span().start() >= copy.at) {
        copy.copyUpTo(edit.span().start());
        copy.append(edit.replacement());
        copy.at = edit.span().end();
      }
    }
    copy.copyUpTo(span.end());
    copy.endLine();
    return copy.lines;
  }

  static String oneLine(Span span, List<Fix.Edit> edits) {
    return lines(span, edits).stream().map(line -> line.text().strip()).collect(joining(" "));
  }

  /** What is inserted next to a span belongs to the text around it. */
  private static boolean isInside(Span edit, Span span) {
    return span.contains(edit) && edit.end() > span.start() && edit.start() < span.end();
  }

  private void copyUpTo(int end) {
    while (at < end) {
      char next = source.charAt(at);
      if (source.startsWith("//", at) || source.startsWith("/*", at)) {
        skipComment();
      } else if (next == '"') {
        copyString();
      } else if (skipLineBreak()) {
        endLine();
      } else {
        append(Character.isWhitespace(next) && next != '\t' ? " " : String.valueOf(next));
        at++;
      }
    }
  }

  private void skipComment() {
    hasComment = true;
    if (source.startsWith("//", at)) {
      while (at < source.length() && source.charAt(at) != '\n' && source.charAt(at) != '\r') {
        at++;
      }
      return;
    }
    int depth = 0;
    do {
      if (source.startsWith("/*", at) || source.startsWith("*/", at)) {
        depth += source.charAt(at) == '/' ? 1 : -1;
        at += 2;
      } else if (skipLineBreak()) {
        endLine();
        hasComment = true;
      } else {
        at++;
      }
    } while (depth > 0);
    line.append(' ');
  }

  private void copyString() {
    append("\"");
    for (at++; source.charAt(at) != '"'; ) {
      boolean escaped = source.charAt(at) == '\\';
      at += escaped ? 1 : 0;
      boolean isReturn = source.charAt(at) == '\r' && !source.startsWith("\r\n", at);
      if (!skipLineBreak()) {
        line.append(escaped ? "\\" : "").append(source.charAt(at++));
      } else if (!escaped) {
        line.append(isReturn ? "\\r" : "\\n");
      } else {
        while (source.charAt(at) == ' ' || source.charAt(at) == '\t') {
          at++;
        }
      }
    }
    line.append(source.charAt(at++));
  }

  private boolean skipLineBreak() {
    int before = at;
    at += source.startsWith("\r", at) ? 1 : 0;
    at += source.startsWith("\n", at) ? 1 : 0;
    return at > before;
  }

  private void append(String text) {
    if (origin < 0 && !text.isBlank()) {
      origin = at;
    }
    line.append(text);
  }

  private void endLine() {
    if (origin >= 0) {
      Span start = whole.between(origin, origin);
      lines.add(new Line(line.toString().stripTrailing(), start, followsBlank));
    }
    followsBlank = origin < 0 && (followsBlank || !hasComment);
    hasComment = false;
    origin = -1;
    line.setLength(0);
  }
}
