package org.loops.dsl.syntax;

import org.antlr.runtime.CharStream;

/** Jasmin's block comments nest, which no Xtext terminal can say. Both lexers read them here. */
public final class NestedComments {
  private NestedComments() {}

  public static boolean opensAt(CharStream input) {
    return input.LA(1) == '/' && input.LA(2) == '*';
  }

  /** Consumes the comment that opens here. Tells whether it was closed before the text ended. */
  public static boolean skip(CharStream input) {
    int depth = 0;
    do {
      if (input.LA(1) == CharStream.EOF) {
        return false;
      }
      if (opensAt(input)) {
        depth++;
        input.consume();
      } else if (input.LA(1) == '*' && input.LA(2) == '/') {
        depth--;
        input.consume();
      }
      input.consume();
    } while (depth > 0);
    return true;
  }
}
