package org.loops.dsl.syntax;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.antlr.runtime.Token;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.syntax.TreeBuilder.Failure;
import org.loops.dsl.syntax.TreeBuilder.Unit;

/**
 * Puts a failure of the parser into words. It learns what was expected by trying: a token could
 * have stood there if the parser gets past it.
 */
final class SyntaxError {
  private static final List<String> PUNCTUATION =
      List.of(";", ",", ")", "]", "}", "=", "to", "downto", "in", "..", "->", "fn", "require");
  private static final List<String> OPENERS = List.of("{", "(", "[", ":");
  private static final int LONGEST_QUOTE = 40;

  private final Tokens tokens;
  private final Failure failure;
  private final String found;
  private final Map<String, Boolean> tried = new HashMap<>();

  SyntaxError(Tokens tokens, Failure failure) {
    this.tokens = tokens;
    this.failure = failure;
    this.found = tokens.text(failure.at());
  }

  /** Whether a line, or a block, ends where a {@code ;} would complete the unit. */
  boolean lacksSemicolon() {
    if (failure.at() == failure.start() || isInvalid()) {
      return false;
    }
    boolean lineEnds = tokens.span(failure.at()).line() > tokens.after(failure.at() - 1).line();
    return (lineEnds || found.equals("}") || found.isEmpty()) && takes(";");
  }

  /** Whether the file ends, or the next function starts, inside a block. */
  boolean lacksClosingBrace() {
    if (found.isEmpty()) {
      return failure.enclosed() && failure.at() == failure.start();
    }
    boolean nextFunction =
        found.equals("fn")
            || (found.equals("export") && tokens.text(failure.at() + 1).equals("fn"));
    boolean onlyItsPrefix =
        failure.at() == failure.start()
            || Set.of("inline", "#").contains(tokens.text(failure.start()));
    return failure.unit() == Unit.STATEMENT && nextFunction && onlyItsPrefix;
  }

  Diagnostic diagnostic() {
    if (isInvalid()) {
      return invalidToken();
    }
    if (lacksSemicolon()) {
      Span gap = tokens.after(failure.at() - 1);
      return Diagnostic.of(Code.SYNTAX, gap, "expected `;` after " + quoted(failure.at() - 1))
          .fix(Fix.insertAfter("Add `;`", gap, ";"));
    }
    String expected = lacksClosingBrace() ? "`}`" : expectation();
    String message = "expected %s, but found %s".formatted(expected, quoted(failure.at()));
    Diagnostic error = Diagnostic.of(Code.SYNTAX, tokens.span(failure.at()), message);
    return lacksClosingBrace() ? withOpenBrace(error) : cure().map(error::cure).orElse(error);
  }

  private boolean isInvalid() {
    int type = tokens.get(failure.at()).getType();
    return type == JasminLexer.RULE_ANY_OTHER || type == Token.INVALID_TOKEN_TYPE;
  }

  private Diagnostic invalidToken() {
    Span token = tokens.span(failure.at());
    int letter = token.file().text().codePointAt(token.start());
    int length = found.startsWith("/*") ? 2 : Character.charCount(letter);
    Span span = token.between(token.start(), token.start() + length);
    if (found.startsWith("/*")) {
      return Diagnostic.of(Code.SYNTAX, span, "this comment is never closed")
          .cure("comments nest: each `/*` needs its own `*/`");
    }
    if (letter == '"') {
      return Diagnostic.of(Code.SYNTAX, span, "this string is never closed");
    }
    if (letter == 0xfffd) {
      return Diagnostic.of(Code.NOT_TEXT, span, "this byte is not UTF-8 text")
          .cure("save the source as UTF-8");
    }
    String shown =
        letter > ' ' && letter <= '~' ? "`" + span.text() + "`" : "U+%04X".formatted(letter);
    String message = "the character " + shown + " can only stand in a comment or a string";
    Diagnostic error = Diagnostic.of(Code.SYNTAX, span, message);
    return letter == '~' ? error.cure("`!` inverts the bits of a word") : error;
  }

  private Diagnostic withOpenBrace(Diagnostic error) {
    int depth = 0;
    for (int at = failure.start() - 1; at >= 0; at--) {
      depth += tokens.text(at).equals("}") ? 1 : tokens.text(at).equals("{") ? -1 : 0;
      if (depth < 0) {
        return error.label(tokens.span(at), "this block is still open");
      }
    }
    return error;
  }

  private String expectation() {
    if (takes("param")) {
      return "a function, a global, a `param`, a `type` or a `require`";
    }
    if (takes("while")) {
      return failure.at() == failure.start() ? "a statement or `}`" : "a statement";
    }
    List<String> options = new ArrayList<>();
    boolean operand = takes("true");
    boolean operator = takes("*");
    if (operand) {
      options.add("an expression");
    } else if (takes("reg") && !takes("x")) {
      options.add("a storage class (`reg`, `stack`, `inline`)");
    } else if (takes("bool")) {
      options.add("a type");
    } else if (takes("x")) {
      options.add("a name");
    } else if (!operator) {
      Map.of("u64", "a word type", "\"\"", "a string", "1", "a number").entrySet().stream()
          .filter(kind -> takes(kind.getKey()))
          .map(Map.Entry::getValue)
          .sorted()
          .forEach(options::add);
    }
    PUNCTUATION.stream().filter(this::isWorthNaming).forEach(text -> options.add("`" + text + "`"));
    if (!operand && !operator && options.isEmpty() && takes("if")) {
      options.add("`if`");
    }
    if (!operand) {
      OPENERS.stream().filter(this::isWorthNaming).forEach(text -> options.add("`" + text + "`"));
    }
    if (operator) {
      options.add("an operator");
    }
    if (options.isEmpty()) {
      return "something else";
    }
    String last = options.remove(options.size() - 1);
    return options.isEmpty() ? last : String.join(", ", options) + " or " + last;
  }

  /** Leaves out what the grammar takes but hardly anyone means, like the `=` of a spill clause. */
  private boolean isWorthNaming(String text) {
    return takes(text)
        && switch (text) {
          case "in" -> !takes("x");
          case "=" -> !takes("]");
          case ":" -> !takes("=");
          case "(", "[" -> !takes("*");
          default -> true;
        };
  }

  /** For the habits of other languages. */
  private Optional<String> cure() {
    String previous = failure.at() > failure.start() ? tokens.text(failure.at() - 1) : "";
    boolean isType =
        tokens.get(failure.at()).getType() == JasminLexer.RULE_WORD_TYPE
            || found.equals("int")
            || found.equals("bool");
    if (isType && takes("reg")) {
      return Optional.of(
          "a storage class comes before the type, as in `%s %s`"
              .formatted(found.equals("int") ? "inline" : "reg", found));
    }
    if (previous.equals("for") && found.equals("(")) {
      return Optional.of("a loop is written `for i = 0 to n { ... }`");
    }
    if (previous.equals(found) && (found.equals("+") || found.equals("-"))) {
      return Optional.of("write `%s= 1`".formatted(found));
    }
    if (found.matches("[a-z]+")
        && tokens.get(failure.at()).getType() != JasminLexer.RULE_ID
        && takes("x")
        && !takes("while")) {
      return Optional.of("`%s` is a reserved word, and cannot be a name".formatted(found));
    }
    return Optional.empty();
  }

  private boolean takes(String text) {
    return tried.computeIfAbsent(text, this::getsPast);
  }

  private boolean getsPast(String text) {
    Tokens trial = tokens.excerpt(failure.start(), failure.at(), text);
    TreeBuilder builder = new TreeBuilder(trial, LoadedGrammar.ACCESS, new IdentityHashMap<>());
    return builder.read(failure.unit(), 0).isPresent()
        ? trial.index() == trial.size()
        : trial.farthest() == trial.size();
  }

  private String quoted(int index) {
    String text = tokens.text(index);
    if (text.isEmpty()) {
      return "the end of the file";
    }
    if (text.startsWith("\"")) {
      return "a string";
    }
    return "`"
        + (text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text)
        + "`";
  }
}
