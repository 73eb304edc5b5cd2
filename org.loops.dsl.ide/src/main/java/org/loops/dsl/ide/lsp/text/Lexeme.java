package org.loops.dsl.ide.lsp.text;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.antlr.runtime.ANTLRStringStream;
import org.antlr.runtime.CommonToken;
import org.antlr.runtime.Token;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.syntax.JasminLexer;

/** A token or a comment. Code that is being typed has no tree, but it always has these. */
public record Lexeme(int type, Span span) {
  private static final Pattern WORD = Pattern.compile("[A-Za-z_]\\w*");

  /** The lexemes that start before {@code limit}, without the spaces. */
  public static List<Lexeme> of(SourceFile file, int limit) {
    JasminLexer lexer = new JasminLexer();
    lexer.setCharStream(new ANTLRStringStream(file.text()));
    List<Lexeme> all = new ArrayList<>();
    for (Token next = lexer.nextToken(); next.getType() != Token.EOF; next = lexer.nextToken()) {
      CommonToken token = (CommonToken) next;
      if (token.getStartIndex() >= limit) {
        break;
      }
      if (token.getType() != JasminLexer.RULE_WS) {
        Span span = new Span(file, token.getStartIndex(), token.getStopIndex() + 1);
        all.add(new Lexeme(token.getType(), span));
      }
    }
    return all;
  }

  public static List<Lexeme> of(SourceFile file) {
    return of(file, file.text().length());
  }

  public String text() {
    return span.text();
  }

  public boolean isComment() {
    return type == JasminLexer.RULE_SL_COMMENT || text().startsWith("/*");
  }

  /** A comment or a string. */
  public boolean isText() {
    return isComment() || text().startsWith("\"");
  }

  /** Whether a string or a block comment has its closing delimiter. */
  public boolean isClosed() {
    return text().matches("(?s)/\\*.*\\*/|\".*\"");
  }

  /** A name or a keyword. */
  public boolean isWord() {
    return WORD.matcher(text()).matches();
  }
}
