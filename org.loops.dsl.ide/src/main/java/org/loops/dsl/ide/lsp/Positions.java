package org.loops.dsl.ide.lsp;

import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.Range;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;

/** Between offsets and the protocol's positions, which count lines from 0 and UTF-16 units. */
final class Positions {
  private Positions() {}

  static Position position(SourceFile file, int offset) {
    int line = file.lineOf(offset);
    return new Position(line - 1, offset - file.startOf(line));
  }

  static Range range(Span span) {
    return new Range(position(span.file(), span.start()), position(span.file(), span.end()));
  }

  /** A position past the end of its line, or of the file, stands for that end. */
  static int offset(SourceFile file, Position position) {
    String text = file.text();
    if (position.getLine() >= file.lineOf(text.length())) {
      return text.length();
    }
    int start = file.startOf(position.getLine() + 1);
    int end = text.indexOf('\n', start);
    if (end < 0) {
      end = text.length();
    } else if (end > start && text.charAt(end - 1) == '\r') {
      end--;
    }
    return start + Math.min(position.getCharacter(), end - start);
  }

  static Span span(SourceFile file, Range range) {
    return new Span(file, offset(file, range.getStart()), offset(file, range.getEnd()));
  }

  /** Whether the two overlap, or one ends where the other starts. */
  static boolean touch(Span one, Span other) {
    return one.file() == other.file() && one.start() <= other.end() && other.start() <= one.end();
  }
}
