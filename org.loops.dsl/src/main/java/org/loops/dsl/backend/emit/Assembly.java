package org.loops.dsl.backend.emit;

import java.util.List;
import java.util.Optional;
import org.loops.dsl.ir.Site;

/** The text of an assembly file, line by line. */
public interface Assembly {
  /** One line. An instruction has the site of the statement that it comes from. */
  record Line(String text, Optional<Site> site) {}

  List<Line> lines();

  String text();
}
