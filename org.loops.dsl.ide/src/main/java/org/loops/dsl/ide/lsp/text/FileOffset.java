package org.loops.dsl.ide.lsp.text;

import java.nio.file.Path;
import org.loops.dsl.diagnostics.Span;

/** A position that can be compared across builds, which a span cannot. */
public record FileOffset(Path file, int offset) {
  static FileOffset of(Span span) {
    return new FileOffset(Texts.identity(Texts.pathOf(span.file())), span.start());
  }
}
