package org.loops.dsl.syntax;

import java.util.ArrayList;
import java.util.List;
import org.antlr.runtime.ANTLRStringStream;
import org.antlr.runtime.CommonToken;
import org.antlr.runtime.CommonTokenStream;
import org.antlr.runtime.Token;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;

/** The tokens of a file without its comments and spaces, as a stream that can be edited. */
final class Tokens extends CommonTokenStream {
  private final SourceFile file;
  private final List<CommonToken> all;
  private int farthest;

  Tokens(SourceFile file, List<CommonToken> all) {
    this.file = file;
    this.all = all;
    p = 0;
  }

  static Tokens of(SourceFile file) {
    JasminLexer lexer = new JasminLexer();
    lexer.setCharStream(new ANTLRStringStream(file.text()));
    Tokens tokens = new Tokens(file, new ArrayList<>());
    for (Token next = lexer.nextToken(); next.getType() != Token.EOF; next = lexer.nextToken()) {
      int type = next.getType();
      if (type != JasminLexer.RULE_WS
          && type != JasminLexer.RULE_ML_COMMENT
          && type != JasminLexer.RULE_SL_COMMENT) {
        tokens.all.add((CommonToken) next);
        if (tokens.size() > Limits.TOKENS) {
          throw Limits.exceeded(tokens.span(Limits.TOKENS), "the program", Limits.TOKENS, "tokens");
        }
      }
    }
    return tokens;
  }

  /** The token that a piece of text starts with. */
  static CommonToken spelled(String text) {
    return of(new SourceFile("", text)).all.get(0);
  }

  @Override
  public Token LT(int ahead) {
    int at = p + ahead - 1;
    farthest = Math.max(farthest, at);
    return get(at);
  }

  @Override
  public Token get(int index) {
    return index < all.size() ? all.get(index) : Token.EOF_TOKEN;
  }

  @Override
  public void consume() {
    p++;
  }

  @Override
  public int size() {
    return all.size();
  }

  void restart(int index) {
    p = index;
    farthest = index;
  }

  /** The last token that the parser has looked at: after a failure, the one that it cannot take. */
  int farthest() {
    return Math.min(farthest, size());
  }

  /** The empty string at the end of the file. */
  String text(int index) {
    return index < size() ? all.get(index).getText() : "";
  }

  /** At the end of the file, the empty span after the last token. */
  Span span(int index) {
    return index < size() ? span(index, index + 1) : after(size() - 1);
  }

  Span span(int from, int until) {
    return new Span(file, all.get(from).getStartIndex(), all.get(until - 1).getStopIndex() + 1);
  }

  Span after(int index) {
    int end = index < 0 ? 0 : all.get(index).getStopIndex() + 1;
    return new Span(file, end, end);
  }

  /** A copy of some tokens, followed by one more. */
  Tokens excerpt(int from, int until, String next) {
    List<CommonToken> copy = new ArrayList<>(all.subList(from, until));
    copy.add(spelled(next));
    return new Tokens(file, copy);
  }

  /** Adds a token that takes no room in the text. */
  void insert(int index, String text) {
    CommonToken token = new CommonToken(spelled(text).getType(), text);
    token.setStartIndex(after(index - 1).end());
    token.setStopIndex(token.getStartIndex() - 1);
    all.add(index, token);
  }

  void remove(int from, int until) {
    all.subList(from, until).clear();
  }
}
