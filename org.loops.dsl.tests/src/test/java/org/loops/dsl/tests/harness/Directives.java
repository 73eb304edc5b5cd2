package org.loops.dsl.tests.harness;

import static com.google.common.truth.Truth.assertWithMessage;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The comments of a test program that {@link Expectations} acts on. A directive has a line to
 * itself, and a mark ends a line. So that no slip can turn a check off, any other comment must be
 * plain prose: it does not start in lower case, and does not look like either of them.
 */
final class Directives {
  private static final String VALUE = "(?:\"[0-9a-fA-F ]*\"|-?\\d\\w*|_)";
  private static final String VALUES = VALUE + "(?:, " + VALUE + ")*";

  /** The directives. */
  enum Kind {
    SAYS("says: (.+)"),
    FLAGS("flags: (.+)"),
    ARCH("arch (\\S+)"),
    CT("loopc ct((?: \\S+)*)"),
    EXPECT("expect (\\w+)\\((" + VALUES + "|)\\) -> (" + VALUES + ")"),
    AT_MOST("at most (\\d+) (instructions|jumps)"),
    ASSEMBLY_HAS("assembly has: (.+)"),
    ASSEMBLY_LACKS("assembly lacks: (.+)"),
    NO_PLAIN_FORM("no plain form: .+"),
    NOT_STRICT("not strict"),
    NOT_FOR_JASMINC("not for jasminc: .+"),
    NOT_INTERPRETED("not interpreted: .+"),
    NOT_VALIDATED("not validated: .+");

    private final String form;

    Kind(String form) {
      this.form = form;
    }

    private Matcher matcher(String line) {
      return Pattern.compile("// " + form).matcher(line);
    }
  }

  /** A diagnostic that must be reported on a line, which counts from 1. */
  record Mark(int line, String code) {}

  private static final Pattern MARK =
      Pattern.compile("// (?:error|warning)((?: [EW]\\d{4})+)\\s*$");
  private static final Pattern WORD = Pattern.compile("\\S+");

  /** A string, which is skipped, or the text of a block comment, or that of a line comment. */
  private static final Pattern COMMENT =
      Pattern.compile("\"[^\"]*\"|/\\*+\\s*(.*?)\\s*(?:\\*/(?!.*\\*/)|$)|//+\\s*(.*?)\\s*$");

  private static final Pattern LOWER_CASE = Pattern.compile("(?!jasminc\\b|loopc\\b)[a-z].*");

  /** What is left of a call or a mark when its keyword is wrong or missing. */
  private static final Pattern REMAINS =
      Pattern.compile("(?i)(\\S+ +)?(\\w+\\(.*\\) *[-=]>.*|[EW]\\d{3,}( \\w+)*)");

  private final List<String> lines;

  /** Fails the test if a comment is neither well-formed nor prose. */
  Directives(String text) {
    this.lines = text.lines().toList();
    List<String> slips = new ArrayList<>();
    for (int at = 0; at < lines.size(); at++) {
      if (hasSlip(lines.get(at))) {
        slips.add("line " + (at + 1) + ": " + lines.get(at));
      }
    }
    assertWithMessage("misspelt directives or marks (start other comments with a capital)")
        .that(slips)
        .isEmpty();
  }

  List<MatchResult> all(Kind kind) {
    return lines.stream()
        .map(kind::matcher)
        .filter(Matcher::matches)
        .map(Matcher::toMatchResult)
        .toList();
  }

  boolean has(Kind kind) {
    return !all(kind).isEmpty();
  }

  List<Mark> marks() {
    List<Mark> marks = new ArrayList<>();
    for (int at = 0; at < lines.size(); at++) {
      Matcher mark = MARK.matcher(lines.get(at));
      if (mark.find()) {
        for (String code : words(mark.group(1))) {
          marks.add(new Mark(at + 1, code));
        }
      }
    }
    return marks;
  }

  static List<String> words(String text) {
    return WORD.matcher(text).results().map(MatchResult::group).toList();
  }

  private static boolean hasSlip(String line) {
    if (Stream.of(Kind.values()).anyMatch(kind -> kind.matcher(line).matches())) {
      return false;
    }
    return COMMENT
        .matcher(MARK.matcher(line).replaceFirst(""))
        .results()
        .anyMatch(
            comment -> {
              String block = comment.group(1);
              String rest = comment.group(2);
              return (block != null && looksLikeACheck(block))
                  || (rest != null
                      && (LOWER_CASE.matcher(rest).matches() || looksLikeACheck(rest)));
            });
  }

  private static boolean looksLikeACheck(String comment) {
    return REMAINS.matcher(comment).matches()
        || Stream.of(Kind.values()).anyMatch(kind -> comment.matches("(?i)" + kind.form));
  }
}
