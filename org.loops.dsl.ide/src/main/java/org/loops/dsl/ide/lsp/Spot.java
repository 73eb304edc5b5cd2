package org.loops.dsl.ide.lsp;

import java.nio.file.Path;
import org.loops.dsl.diagnostics.Span;

/** A place, in a form that is the same in every build. */
record Spot(Path file, int offset) {
  static Spot of(Span span) {
    return new Spot(Texts.identity(Texts.pathOf(span.file())), span.start());
  }
}
