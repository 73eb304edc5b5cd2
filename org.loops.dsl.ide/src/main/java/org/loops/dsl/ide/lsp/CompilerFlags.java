package org.loops.dsl.ide.lsp;

import java.util.List;
import org.loops.dsl.Options;

/** Reads the setting {@code loopc.compilerFlags} as the command line would. */
public interface CompilerFlags {
  /**
   * The options of {@code loopc lsp}, with these words after its own.
   *
   * @throws IllegalArgumentException with a message for the user, if a word is wrong
   */
  Options with(List<String> words);
}
