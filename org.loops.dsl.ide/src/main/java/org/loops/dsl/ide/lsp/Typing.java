package org.loops.dsl.ide.lsp;

import java.util.List;
import org.loops.dsl.diagnostics.Span;

/**
 * The tokens before the cursor, without comments.
 *
 * @param word what is typed of a name, which is not among the tokens; empty at the cursor if none
 */
record Typing(List<Lexeme> tokens, Span word, boolean inComment) {
  static Typing at(Span cursor) {
    List<Lexeme> tokens = Lexeme.of(cursor.file(), cursor.start());
    Span word = cursor;
    boolean inComment = false;
    if (!tokens.isEmpty()) {
      Lexeme last = tokens.get(tokens.size() - 1);
      int beyond = last.span().end() - cursor.start();
      inComment = last.isComment() && (beyond > 0 || (beyond == 0 && !last.text().endsWith("*/")));
      if (beyond >= 0 && last.isWord()) {
        word = new Span(cursor.file(), last.span().start(), cursor.start());
        tokens.remove(tokens.size() - 1);
      }
    }
    tokens.removeIf(Lexeme::isComment);
    return new Typing(tokens, word, inComment);
  }

  /** The text of a token, or nothing before the first. */
  String text(int index) {
    return index < 0 ? "" : tokens.get(index).text();
  }

  /** With 1, the last token. */
  String back(int distance) {
    return text(tokens.size() - distance);
  }

  /** The namespaces, as in {@code A::B::}, that stand directly before that token. */
  String qualifier(int index) {
    StringBuilder qualifier = new StringBuilder();
    for (int at = index; text(at - 1).equals("::"); at -= 2) {
      qualifier.insert(0, text(at - 2) + "::");
    }
    return qualifier.toString();
  }

  /** The index of the innermost bracket of this statement that is still open, or -1. */
  int openBracket(int before) {
    int depth = 0;
    for (int at = before - 1; at >= 0 && !text(at).matches("[;{}]"); at--) {
      if (text(at).matches("[)\\]]")) {
        depth++;
      } else if (text(at).matches("[(\\[]") && --depth < 0) {
        return at;
      }
    }
    return -1;
  }

  boolean isInAnnotations() {
    int bracket = openBracket(tokens.size());
    return text(bracket).equals("[") && text(bracket - 1).equals("#");
  }

  /** The tokens since the statement or the item began. */
  List<String> statement() {
    int first = tokens.size();
    while (first > 0 && !text(first - 1).matches("[;{}]")) {
      first--;
    }
    return tokens.subList(first, tokens.size()).stream().map(Lexeme::text).toList();
  }
}
