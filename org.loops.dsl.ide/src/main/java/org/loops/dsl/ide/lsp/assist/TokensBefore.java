package org.loops.dsl.ide.lsp.assist;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ide.lsp.text.Lexeme;

/**
 * The tokens before the cursor, without comments and annotations.
 *
 * @param word what is typed of a name, which is not among the tokens; empty at the cursor if none
 * @param annotations the tokens after a {@code #[} that is still open
 * @param isInText whether the cursor is in a comment or a string
 */
public record TokensBefore(
    List<Lexeme> tokens, Span word, Optional<List<String>> annotations, boolean isInText) {
  public static TokensBefore at(Span cursor) {
    List<Lexeme> all = Lexeme.of(cursor.file(), cursor.start());
    Span word = cursor;
    boolean isInText = false;
    if (!all.isEmpty()) {
      Lexeme last = all.get(all.size() - 1);
      int beyond = last.span().end() - cursor.start();
      isInText = last.isText() && (beyond > 0 || (beyond == 0 && !last.isClosed()));
      if (beyond >= 0 && last.isWord()) {
        word = cursor.between(last.span().start(), cursor.start());
        all.remove(all.size() - 1);
      }
    }
    all.removeIf(Lexeme::isComment);
    List<Lexeme> tokens = new ArrayList<>();
    for (int at = 0; at < all.size(); at++) {
      if (at + 1 < all.size()
          && all.get(at).text().equals("#")
          && all.get(at + 1).text().equals("[")) {
        int first = at + 2;
        at = endOfAnnotations(all, first);
        if (at == all.size()) {
          List<String> open = all.subList(first, at).stream().map(Lexeme::text).toList();
          return new TokensBefore(tokens, word, Optional.of(open), isInText);
        }
      } else {
        tokens.add(all.get(at));
      }
    }
    return new TokensBefore(tokens, word, Optional.empty(), isInText);
  }

  /** A list that is never closed ends with its statement. */
  private static int endOfAnnotations(List<Lexeme> all, int first) {
    int depth = 1;
    for (int at = first; at < all.size(); at++) {
      String text = all.get(at).text();
      if (text.equals("[")) {
        depth++;
      } else if (text.equals(";") || (text.equals("]") && --depth == 0)) {
        return at;
      }
    }
    return all.size();
  }

  /** The text of a token, or nothing before the first. */
  String text(int index) {
    return index < 0 ? "" : tokens.get(index).text();
  }

  /** The text of a token, counted backwards: 1 is the last. */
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

  /** The tokens since the statement or the item began. */
  List<String> statement() {
    int first = tokens.size();
    while (first > 0 && !text(first - 1).matches("[;{}]") && !endsRequire(first - 1)) {
      first--;
    }
    return tokens.subList(first, tokens.size()).stream().map(Lexeme::text).toList();
  }

  private boolean endsRequire(int index) {
    return text(index).startsWith("\"")
        && (text(index - 1).equals("require") || endsRequire(index - 1));
  }
}
