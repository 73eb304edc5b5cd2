package org.loops.dsl.diagnostics;

/** The characters of a file from {@code start} up to {@code end}. */
public record Span(SourceFile file, int start, int end) {
  public int line() {
    return file.lineOf(start);
  }

  public int column() {
    return file.columnOf(start);
  }

  public String text() {
    return file.text().substring(start, end);
  }

  /** From the start of this span to the end of a later one. */
  public Span through(Span last) {
    return new Span(file, start, last.end);
  }

  /** Other characters of the same file. */
  public Span between(int from, int until) {
    return new Span(file, from, until);
  }

  public boolean contains(Span other) {
    return file.equals(other.file) && start <= other.start && other.end <= end;
  }

  @Override
  public String toString() {
    return file.name() + ":" + line() + ":" + column();
  }
}
