package org.loops.dsl.plain.text;

import org.loops.dsl.diagnostics.Span;

/** The comments that lead from a line of the output back to the source, if they are wanted. */
record LineMarks(boolean wanted) {
  String at(Span origin) {
    if (!wanted) {
      return "";
    }
    // A line break in the name would end the comment.
    String file = origin.file().name().replaceAll("\\p{Cntrl}", "?");
    return " // " + file + ":" + origin.line();
  }
}
