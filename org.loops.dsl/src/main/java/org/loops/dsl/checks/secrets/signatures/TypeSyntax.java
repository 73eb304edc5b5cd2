package org.loops.dsl.checks.secrets.signatures;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Parses the strings of {@code #[ct]}, {@code #[sct]} and {@code #[constraints]}. One grammar takes
 * the types of both, and {@link SignatureReader} says what they mean.
 */
final class TypeSyntax {
  private static final Pattern TOKEN = Pattern.compile("->|<=|\\w[\\w']*|\\S");
  private static final Pattern NAME = Pattern.compile("[A-Za-z_][\\w']*");
  private static final int DEEPEST = 2;

  /** A type as it is written. */
  sealed interface Term {}

  /** {@code public}, {@code _} or {@code l}. */
  record Name(String text) implements Term {}

  /** {@code {a, b}}. */
  record Union(List<Name> members) implements Term {}

  /** {@code {ptr: a, val: b}} or {@code {n: a, s: b}}. */
  record Fields(String firstKey, Term first, String secondKey, Term second) implements Term {
    /** Only the first letter of a key counts. */
    Optional<Term> get(char key) {
      if (firstKey.charAt(0) == key) {
        return Optional.of(first);
      }
      return secondKey.charAt(0) == key ? Optional.of(second) : Optional.empty();
    }

    boolean has(char key, char other) {
      return get(key).isPresent() && get(other).isPresent();
    }
  }

  /** {@code a * b -> c}. */
  record Arrow(List<Term> parameters, List<Term> results) {}

  /** {@code a <= b}. */
  record Order(Name lower, Name upper) {}

  /** The text is no type. */
  static final class Malformed extends RuntimeException {
    private static final long serialVersionUID = 1;

    Malformed(String reason) {
      super(reason, null, false, false);
    }
  }

  private final List<String> tokens;
  private int next;

  private TypeSyntax(String text) {
    String ascii = text.replace("×", "*").replace("→", "->");
    tokens = TOKEN.matcher(ascii).results().map(MatchResult::group).toList();
  }

  static Arrow arrow(String text) {
    TypeSyntax parser = new TypeSyntax(text);
    List<Term> parameters = parser.product();
    parser.expect("->");
    List<Term> results = parser.product();
    parser.expect("");
    return new Arrow(parameters, results);
  }

  static List<Order> orders(String text) {
    TypeSyntax parser = new TypeSyntax(text);
    List<Order> orders = new ArrayList<>();
    do {
      Name lower = parser.name();
      parser.expect("<=");
      orders.add(new Order(lower, parser.name()));
    } while (parser.takes(","));
    parser.expect("");
    return orders;
  }

  private List<Term> product() {
    boolean bracketed = takes("(");
    List<Term> terms = new ArrayList<>();
    if (bracketed && takes(")")) {
      return terms;
    }
    do {
      terms.add(term(0));
    } while (takes("*"));
    if (bracketed) {
      expect(")");
    }
    return terms;
  }

  private Term term(int depth) {
    if (depth == DEEPEST || !takes("{")) {
      return name();
    }
    Name first = name();
    Term term = takes(":") ? fields(first.text(), depth) : union(first);
    expect("}");
    return term;
  }

  private Term fields(String firstKey, int depth) {
    Term first = term(depth + 1);
    expect(",");
    String secondKey = name().text();
    expect(":");
    return new Fields(firstKey, first, secondKey, term(depth + 1));
  }

  private Term union(Name first) {
    List<Name> members = new ArrayList<>(List.of(first));
    while (takes(",")) {
      members.add(name());
    }
    return new Union(members);
  }

  private Name name() {
    if (!NAME.matcher(peek()).matches()) {
      throw unexpected("a level");
    }
    return new Name(tokens.get(next++));
  }

  private boolean takes(String token) {
    boolean found = peek().equals(token);
    next += found ? 1 : 0;
    return found;
  }

  private void expect(String token) {
    if (!takes(token)) {
      throw unexpected(quoted(token));
    }
  }

  /** Empty at the end. */
  private String peek() {
    return next < tokens.size() ? tokens.get(next) : "";
  }

  private Malformed unexpected(String wanted) {
    return new Malformed("expected %s, but found %s".formatted(wanted, quoted(peek())));
  }

  private static String quoted(String token) {
    return token.isEmpty() ? "the end" : "`" + token + "`";
  }
}
