package org.loops.dsl.diagnostics;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The text of one file, under the name that messages show. Lines and columns count from 1. As in an
 * editor, a line ends with LF, CRLF or CR.
 */
public final class SourceFile {
  private final String name;
  private final String text;
  private final int[] lineStarts;

  public SourceFile(String name, String text) {
    this.name = name;
    this.text = text;
    this.lineStarts = lineStarts(text);
  }

  private static int[] lineStarts(String text) {
    IntStream.Builder starts = IntStream.builder().add(0);
    for (int at = 0; at < text.length(); at++) {
      char next = text.charAt(at);
      if (next == '\n' || (next == '\r' && !text.startsWith("\n", at + 1))) {
        starts.add(at + 1);
      }
    }
    return starts.build().toArray();
  }

  public String name() {
    return name;
  }

  public String text() {
    return text;
  }

  public int lineOf(int offset) {
    int found = Arrays.binarySearch(lineStarts, offset);
    return found >= 0 ? found + 1 : -found - 1;
  }

  /** Counts code points, so that a tab or an accented letter is one column. */
  public int columnOf(int offset) {
    return text.codePointCount(startOf(lineOf(offset)), offset) + 1;
  }

  public int startOf(int line) {
    return lineStarts[line - 1];
  }

  /** The offset of the line's break, or the end of the file. */
  public int endOf(int line) {
    if (line == lineStarts.length) {
      return text.length();
    }
    int next = startOf(line + 1);
    return next - (text.startsWith("\r\n", next - 2) ? 2 : 1);
  }

  /** The line without its line break. */
  public String line(int line) {
    return text.substring(startOf(line), endOf(line)).stripTrailing();
  }

  @Override
  public String toString() {
    return name;
  }
}
