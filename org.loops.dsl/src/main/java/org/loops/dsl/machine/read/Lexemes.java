package org.loops.dsl.machine.read;

import java.math.BigInteger;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.loops.dsl.machine.Operand;

/** The names and numbers of the GNU assembler. Nothing is computed but a sign. Trusted. */
public final class Lexemes {
  public static final String NAME = "[A-Za-z_.][\\w.]*+";

  /** To the assembler, a leading zero would make it octal. */
  public static final String DIGITS = "(?:0[xX]\\p{XDigit}{1,16}|[1-9]\\d{0,19}|0)";

  private static final Pattern NUMBER = Pattern.compile("-?" + DIGITS);
  private static final Pattern DISPLACED =
      Pattern.compile("(" + NAME + ")(?:\\+(?!-)|(?=-)|$)(.*)");

  private Lexemes() {}

  public static boolean isNumber(String text) {
    return NUMBER.matcher(text).matches();
  }

  public static BigInteger number(String text) {
    if (!isNumber(text)) {
      throw new Unreadable("`%s` is no decimal or hexadecimal number".formatted(text));
    }
    String digits = text.replace("0x", "").replace("0X", "");
    return new BigInteger(digits, digits.length() < text.length() ? 16 : 10);
  }

  /** Whether the number has so many bits, with or without a sign. */
  public static boolean fits(BigInteger number, int bits) {
    return number.bitLength() <= (number.signum() < 0 ? bits - 1 : bits);
  }

  /** A number that lies in this range, with both of its ends. */
  public static int number(String text, long least, long most) {
    BigInteger number = number(text);
    if (number.bitLength() >= Long.SIZE
        || number.longValue() < least
        || number.longValue() > most) {
      throw new Unreadable("`%s` is not from %d to %d".formatted(text, least, most));
    }
    return number.intValue();
  }

  /** A label, with or without an offset, as in {@code .Ltable+8}. */
  public static Operand.Memory displaced(String text) {
    Matcher parts = DISPLACED.matcher(text);
    if (!parts.matches()) {
      throw Unreadable.operand(text);
    }
    int offset =
        parts.group(1).equals(text)
            ? 0
            : number(parts.group(2), Integer.MIN_VALUE, Integer.MAX_VALUE);
    return new Operand.Memory(
        Optional.empty(), Optional.empty(), 1, offset, Optional.of(parts.group(1)));
  }
}
