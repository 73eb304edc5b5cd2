package org.loops.dsl.x86.emit;

import java.util.List;

/** The text of an assembly file, line by line. */
public record Assembly(List<Line> lines) implements org.loops.dsl.backend.emit.Assembly {
  @Override
  public String text() {
    StringBuilder text = new StringBuilder();
    for (Line line : lines) {
      text.append(line.text()).append('\n');
    }
    return text.toString();
  }
}
