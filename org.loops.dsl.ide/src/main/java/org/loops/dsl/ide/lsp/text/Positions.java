package org.loops.dsl.ide.lsp.text;

import com.google.common.primitives.Ints;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.Range;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;

/** Between offsets and the protocol's positions, which count lines from 0 and UTF-16 units. */
public final class Positions {
  private Positions() {}

  public static Position position(SourceFile file, int offset) {
    int line = file.lineOf(offset);
    return new Position(line - 1, offset - file.startOf(line));
  }

  public static Range range(Span span) {
    return new Range(position(span.file(), span.start()), position(span.file(), span.end()));
  }

  /** A position beyond its line, or beyond the file, stands for the nearest one inside. */
  public static int offset(SourceFile file, Position position) {
    int length = file.text().length();
    if (position.getLine() < 0) {
      return 0;
    }
    if (position.getLine() >= file.lineOf(length)) {
      return length;
    }
    int line = position.getLine() + 1;
    int start = file.startOf(line);
    return start + Ints.constrainToRange(position.getCharacter(), 0, file.endOf(line) - start);
  }

  /** The two ends may come in either order. */
  public static Span span(SourceFile file, Range range) {
    int one = offset(file, range.getStart());
    int other = offset(file, range.getEnd());
    return new Span(file, Math.min(one, other), Math.max(one, other));
  }

  /** For a message, as in {@code poly.jinc:12}. */
  public static String describe(Span span) {
    return Texts.pathOf(span.file()).getFileName() + ":" + span.line();
  }

  /** Whether the two overlap, or one ends where the other starts. */
  public static boolean touch(Span one, Span other) {
    return one.file() == other.file() && one.start() <= other.end() && other.start() <= one.end();
  }
}
