package org.loops.dsl.backend.debug;

import org.loops.dsl.diagnostics.Span;

/** The assembly file, as far as the information for debuggers needs it. */
public interface DebugText {
  /** A label that is not yet in use, and that no instruction will name. */
  String newLabel();

  void label(String name);

  void directive(String text);

  /** Adds a text that ends in a zero byte. */
  void string(String text);

  /** Under which the table of lines has the file of this span. */
  int fileNumber(Span span);
}
