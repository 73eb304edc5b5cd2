package org.loops.dsl.syntax.ide;

import com.google.inject.Binder;
import com.google.inject.name.Names;
import org.antlr.runtime.RecognitionException;
import org.eclipse.xtext.ide.LexerIdeBindings;
import org.eclipse.xtext.ide.editor.contentassist.antlr.internal.Lexer;
import org.loops.dsl.syntax.NestedComments;
import org.loops.dsl.syntax.ide.contentassist.antlr.internal.InternalJasminLexer;

/** What Xtext's generic editor services need besides the runtime module. */
public class JasminIdeModule extends AbstractJasminIdeModule {
  @Override
  public void configureContentAssistLexer(Binder binder) {
    binder
        .bind(Lexer.class)
        .annotatedWith(Names.named(LexerIdeBindings.CONTENT_ASSIST))
        .toProvider(ContentAssistLexer::new);
  }

  /** Completion has a generated lexer of its own, in which comments must nest too. */
  private static final class ContentAssistLexer extends InternalJasminLexer {
    @Override
    public void mTokens() throws RecognitionException {
      if (NestedComments.opensAt(input)) {
        state.type = NestedComments.skip(input) ? RULE_ML_COMMENT : RULE_ANY_OTHER;
      } else {
        super.mTokens();
      }
    }
  }
}
