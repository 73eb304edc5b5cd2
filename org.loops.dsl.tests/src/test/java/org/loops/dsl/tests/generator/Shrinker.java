package org.loops.dsl.tests.generator;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes a program smaller, a line, a block or a parenthesis at a time, while its fault stays. */
final class Shrinker {
  private static final Pattern OPERAND = Pattern.compile("(?<![\\w#])[a-z]\\w*");

  private static final Pattern DECLARATION =
      Pattern.compile("(?m)^ *reg u\\d+ (\\w+) = ([a-z]\\w*)[^;]*;\n");

  private final Predicate<String> hasFault;
  private String smallest;

  private Shrinker(String text, Predicate<String> hasFault) {
    this.smallest = text;
    this.hasFault = hasFault;
  }

  static Comparison.Finding shrink(Comparison comparison, Comparison.Finding finding) {
    Function<String, Optional<Comparison.Finding>> same =
        text ->
            comparison.check(List.of(finding.sample().withText(text))).findings().stream()
                .filter(each -> each.kind().equals(finding.kind()))
                .findFirst();
    return same.apply(shrink(finding.sample().text(), text -> same.apply(text).isPresent()))
        .orElse(finding);
  }

  static String shrink(String text, Predicate<String> hasFault) {
    Shrinker shrinker = new Shrinker(text, hasFault);
    String before;
    do {
      before = shrinker.smallest;
      shrinker.dropLines();
      shrinker.simplifyExpressions();
      shrinker.replaceVariables();
    } while (!shrinker.smallest.equals(before));
    return before;
  }

  /** Keeps the text if it shows the same fault. */
  private boolean attempt(String text) {
    boolean isKept = hasFault.test(text);
    smallest = isKept ? text : smallest;
    return isKept;
  }

  /** From the end, since a declaration can go only after its uses. Whole blocks go first. */
  private void dropLines() {
    for (int depth = 0; depth < 8; depth++) {
      for (int at = (int) smallest.lines().count() - 1; at >= 0; at--) {
        List<String> lines = smallest.lines().toList();
        if (indentation(lines.get(at)) == depth && !lines.get(at).strip().startsWith("}")) {
          drop(lines, at);
        }
      }
    }
  }

  /** Drops a statement with its blocks, or failing that, leaves their content. */
  private void drop(List<String> lines, int first) {
    int depth = indentation(lines.get(first));
    int last = first;
    while (lines.get(last).endsWith("{") || indentation(lines.get(last)) > depth) {
      last++;
    }
    List<String> content =
        lines.subList(first, last).stream()
            .filter(line -> indentation(line) > depth)
            .map(line -> line.substring(2))
            .toList();
    if (!attempt(replaced(lines, first, last, List.of())) && !content.isEmpty()) {
      attempt(replaced(lines, first, last, content));
    }
  }

  private static String replaced(List<String> lines, int first, int last, List<String> others) {
    return Stream.of(lines.subList(0, first), others, lines.subList(last + 1, lines.size()))
        .flatMap(List::stream)
        .collect(Collectors.joining("\n", "", "\n"));
  }

  private static int indentation(String line) {
    return (line.length() - line.stripLeading().length()) / 2;
  }

  /** Lets an earlier variable stand in for a later one, whose declaration can then go. */
  private void replaceVariables() {
    for (MatchResult declaration : DECLARATION.matcher(smallest).results().toList()) {
      String without = smallest.replace(declaration.group(), "");
      if (!without.equals(smallest)) {
        attempt(without.replaceAll("\\b" + declaration.group(1) + "\\b", declaration.group(2)));
      }
    }
  }

  /** Replaces each parenthesis by a constant, or by a name or a parenthesis in it. */
  private void simplifyExpressions() {
    for (int open = smallest.indexOf('('); open >= 0; open = smallest.indexOf('(', open + 1)) {
      String text = smallest;
      int end = afterParenthesis(text, open);
      if (!Character.isJavaIdentifierPart(text.charAt(open - 1))) {
        for (String simpler : parts(text.substring(open + 1, end - 1))) {
          if (attempt(text.substring(0, open) + simpler + text.substring(end))) {
            break;
          }
        }
      }
    }
  }

  private static List<String> parts(String inside) {
    if (inside.matches("\\w+")) {
      return List.of();
    }
    List<String> parts = new ArrayList<>(List.of("1"));
    OPERAND
        .matcher(inside)
        .results()
        .map(MatchResult::group)
        .distinct()
        .limit(2)
        .forEach(parts::add);
    for (int open = inside.indexOf('('); open >= 0; ) {
      int end = afterParenthesis(inside, open);
      parts.add(inside.substring(open, end));
      open = inside.indexOf('(', end);
    }
    return parts;
  }

  private static int afterParenthesis(String text, int open) {
    int at = open;
    int depth = 0;
    do {
      char next = text.charAt(at++);
      depth += next == '(' ? 1 : next == ')' ? -1 : 0;
    } while (depth > 0);
    return at;
  }
}
