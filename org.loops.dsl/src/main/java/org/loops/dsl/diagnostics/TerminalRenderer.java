package org.loops.dsl.diagnostics;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Shows a diagnostic as text: {@code FILE:LINE:COLUMN: error[CODE]: message}, the source lines with
 * each span underlined, then the cures.
 */
public final class TerminalRenderer {
  private static final int CONTEXT = 100;
  private static final String TAB = "    ";
  private static final String BOLD = "1";
  private static final String RED = "1;31";
  private static final String YELLOW = "1;33";
  private static final String BLUE = "1;34";
  private static final String GREEN = "1;32";

  private record Mark(Span span, char underline, String colour, String text) {}

  private final boolean coloured;

  public TerminalRenderer(boolean coloured) {
    this.coloured = coloured;
  }

  public String render(Diagnostic diagnostic) {
    return render(diagnostic, diagnostic.isError());
  }

  /** A warning is shown as an error if it is {@code fatal}. */
  public String render(Diagnostic diagnostic, boolean fatal) {
    String colour = fatal ? RED : YELLOW;
    String kind = (fatal ? "error[" : "warning[") + diagnostic.code().id() + "]";
    StringBuilder out = new StringBuilder();
    out.append(paint(BOLD, printable(diagnostic.span() + ":")))
        .append(' ')
        .append(paint(colour, kind))
        .append(paint(BOLD, ": " + printable(diagnostic.message())))
        .append('\n');

    List<Mark> marks = marks(diagnostic, colour);
    int lastLine = marks.stream().mapToInt(mark -> mark.span().line()).max().orElseThrow();
    String margin = " ".repeat(String.valueOf(lastLine).length() + 2);
    excerpts(marks, margin, out);
    for (String cure : diagnostic.cures()) {
      out.append(margin).append(paint(GREEN, "= help:")).append(' ');
      out.append(printable(cure).replace("\n", "\n" + margin + " ".repeat(8))).append('\n');
    }
    return out.toString();
  }

  /** A message that has no place in a source file. */
  public String renderError(String message) {
    return paint(BOLD, "loopc:") + " " + paint(RED, "error") + ": " + printable(message) + "\n";
  }

  /**
   * Files come in the order of their first mention, and lines in their own order. A label of the
   * diagnostic's own span shares its underline.
   */
  private static List<Mark> marks(Diagnostic diagnostic, String colour) {
    List<Mark> marks = new ArrayList<>();
    marks.add(new Mark(diagnostic.span(), '^', colour, ""));
    for (Diagnostic.Label label : diagnostic.labels()) {
      if (label.span().equals(diagnostic.span()) && marks.get(0).text().isEmpty()) {
        marks.set(0, new Mark(label.span(), '^', colour, label.text()));
      } else {
        marks.add(new Mark(label.span(), '-', BLUE, label.text()));
      }
    }
    List<SourceFile> files = marks.stream().map(mark -> mark.span().file()).distinct().toList();
    marks.sort(
        Comparator.<Mark>comparingInt(mark -> files.indexOf(mark.span().file()))
            .thenComparingInt(mark -> mark.span().line()));
    return marks;
  }

  private void excerpts(List<Mark> marks, String margin, StringBuilder out) {
    SourceFile file = marks.get(0).span().file();
    String shown = "";
    for (Mark mark : marks) {
      Span span = mark.span();
      if (!span.file().equals(file)) {
        file = span.file();
        shown = "";
        out.append(margin).append(paint(BLUE, "in ")).append(printable(span + "\n"));
      }
      Excerpt excerpt = Excerpt.of(span);
      String number = span.line() + " ";
      String line =
          paint(BLUE, margin.substring(number.length()) + number + "|") + " " + excerpt.text();
      if (!line.equals(shown)) {
        out.append(line.stripTrailing()).append('\n');
        shown = line;
      }
      String underline = String.valueOf(mark.underline()).repeat(excerpt.width());
      out.append(margin).append(paint(BLUE, "|")).append(" ".repeat(excerpt.indent() + 1));
      out.append(paint(mark.colour(), (underline + " " + printable(mark.text())).strip()));
      out.append('\n');
    }
  }

  /** The first line of a span, cut where it is very long, and where the span stands on screen. */
  private record Excerpt(String text, int indent, int width) {
    static Excerpt of(Span span) {
      String line = span.file().line(span.line());
      int lineStart = span.file().startOf(span.line());
      int start = Math.min(span.start() - lineStart, line.length());
      int end = Math.min(Math.min(span.end() - lineStart, line.length()), start + CONTEXT);
      int from = Math.max(0, start - CONTEXT);
      int to = Math.min(line.length(), end + CONTEXT);
      String before = (from > 0 ? "..." : "") + printable(line.substring(from, start));
      String marked = printable(line.substring(start, end));
      String after = printable(line.substring(end, to)) + (to < line.length() ? "..." : "");
      return new Excerpt(before + marked + after, columns(before), Math.max(1, columns(marked)));
    }

    private static int columns(String text) {
      return text.codePoints().map(Excerpt::columns).sum();
    }

    private static int columns(int letter) {
      if (Character.getType(letter) == Character.NON_SPACING_MARK) {
        return 0;
      }
      boolean wide =
          (letter >= 0x2e80 && letter <= 0xd7a3)
              || (letter >= 0xff01 && letter <= 0xff60)
              || letter >= 0x1f300;
      return wide ? 2 : 1;
    }
  }

  /** Source text must not steer the terminal. */
  private static String printable(String text) {
    StringBuilder out = new StringBuilder();
    for (int at = 0; at < text.length(); at++) {
      char letter = text.charAt(at);
      if (letter == '\t') {
        out.append(TAB);
      } else {
        out.append(letter != '\n' && Character.isISOControl(letter) ? '?' : letter);
      }
    }
    return out.toString();
  }

  private String paint(String colour, String text) {
    return coloured ? "\033[" + colour + "m" + text + "\033[0m" : text;
  }
}
