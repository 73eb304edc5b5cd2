package org.loops.dsl.ide.lsp.text;

import java.nio.file.Path;
import org.loops.dsl.diagnostics.Span;

/** A place, in a form that is the same in every build. */
public record FileOffset(Path file, int offset) {
  static FileOffset of(Span span) {
    return new FileOffset(Texts.identity(Texts.pathOf(span.file())), span.start());
  }
}
