package org.loops.dsl.backend.emit;

import java.util.List;
import java.util.Optional;
import org.loops.dsl.ir.Site;

/** The text of an assembly file, line by line. */
public record Assembly(List<Line> lines) {
  /** One line. An instruction has the site of the statement that it comes from. */
  public record Line(String text, Optional<Site> site) {}

  public String text() {
    StringBuilder text = new StringBuilder();
    for (Line line : lines) {
      text.append(line.text()).append('\n');
    }
    return text.toString();
  }
}
