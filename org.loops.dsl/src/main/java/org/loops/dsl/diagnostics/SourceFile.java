package org.loops.dsl.diagnostics;

import java.util.Arrays;
import java.util.stream.IntStream;

/** The text of one file, under the name that messages show. Lines and columns count from 1. */
public final class SourceFile {
  private final String name;
  private final String text;
  private final int[] lineStarts;

  public SourceFile(String name, String text) {
    this.name = name;
    this.text = text;
    this.lineStarts =
        IntStream.rangeClosed(0, text.length())
            .filter(at -> at == 0 || text.charAt(at - 1) == '\n')
            .toArray();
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

  /** The line without its line break. */
  public String line(int line) {
    int end = line < lineStarts.length ? lineStarts[line] : text.length();
    return text.substring(startOf(line), end).stripTrailing();
  }

  @Override
  public String toString() {
    return name;
  }
}
