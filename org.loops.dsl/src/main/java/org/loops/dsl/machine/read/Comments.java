package org.loops.dsl.machine.read;

import java.util.regex.Pattern;

/** Finds where the statements of a line end. Trusted. */
final class Comments {
  /** Comments that an assembler acts on: a change of its mode, and a mark of a preprocessor. */
  private static final Pattern NO_COMMENT =
      Pattern.compile("#\\s*(?:(?:NO_)?APP\\b|\\d.*[\";/]).*", Pattern.DOTALL);

  private Comments() {}

  /** Takes a line without its break, and gives where its comment starts, or else its length. */
  static int start(String line, Dialect dialect) {
    int end = line.length();
    boolean quoted = false;
    for (int at = 0; at < line.length(); at++) {
      char next = line.charAt(at);
      // Assemblers disagree on which of these end a line, and so a comment.
      if (next < ' ' && next != '\t') {
        throw new Unreadable("this line has the control character U+%04X".formatted((int) next));
      }
      if (at >= end) {
        continue;
      }
      if (next == '"' || (quoted && next == '\\')) {
        quoted ^= next == '"';
        at += next == '\\' ? 1 : 0;
      } else if (!quoted
          && next == ';'
          && !(dialect.joinsInstructions() && startsWithMnemonic(line))) {
        throw new Unreadable("a line can have only one statement");
      } else if (!quoted
          && (next == dialect.commentMark() || (next == '/' && isComment(line, at)))) {
        end = at;
      }
    }
    if (end < line.length()
        && line.substring(0, end).isBlank()
        && NO_COMMENT.matcher(line.substring(end)).lookingAt()) {
      throw new Unreadable("the assembler would not take this for a comment");
    }
    return end;
  }

  private static boolean startsWithMnemonic(String line) {
    return Character.isLetter(line.strip().charAt(0));
  }

  /** A line that starts with two slashes, or a comment of C that ends with its line. */
  private static boolean isComment(String line, int at) {
    return line.startsWith("/*", at)
        ? line.indexOf("*/", at + 2) == line.stripTrailing().length() - 2
        : line.startsWith("//", at) && line.substring(0, at).isBlank();
  }
}
