package org.loops.dsl.syntax;

import org.antlr.runtime.RecognitionException;
import org.loops.dsl.syntax.parser.antlr.internal.InternalJasminLexer;

/** The generated lexer, with comments that nest. One that never closes is an invalid token. */
public class JasminLexer extends InternalJasminLexer {
  @Override
  public void mTokens() throws RecognitionException {
    if (NestedComments.opensAt(input)) {
      state.type = NestedComments.skip(input) ? RULE_ML_COMMENT : RULE_ANY_OTHER;
    } else {
      super.mTokens();
    }
  }
}
