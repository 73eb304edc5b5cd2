package org.loops.dsl.ir.print;

import static java.util.stream.Collectors.joining;

import java.math.BigInteger;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Type;
import org.loops.dsl.term.TwosComplement;

/** The spelling of numbers, strings and annotations. */
public final class Literals {
  private static final Pattern IDENTIFIER = Pattern.compile("[A-Za-z_]\\w*");
  private static final BigInteger THOUSAND = BigInteger.valueOf(1000);
  private static final int DECIMAL_BITS = 15;

  private Literals() {}

  /** Small and round numbers are decimal. Others are most often masks, which read best in hex. */
  static String integer(BigInteger value) {
    if (value.bitLength() <= DECIMAL_BITS || value.remainder(THOUSAND).signum() == 0) {
      return value.toString();
    }
    return (value.signum() < 0 ? "-0x" : "0x") + value.abs().toString(16);
  }

  /** A wide plain word just below its maximum was surely written as a negative number. */
  static String word(BigInteger bits, Type.Word type) {
    BigInteger signed = TwosComplement.signed(bits, type.bits());
    boolean nearMaximum = type.isPlain() && type.bits() >= 32 && signed.bitLength() <= 12;
    return integer(type.isSigned() || nearMaximum ? signed : bits);
  }

  public static String quoted(String text) {
    return quoted(text, letter -> letter < ' ');
  }

  /** Takes one character for each byte. */
  static String quotedBytes(String bytes) {
    return quoted(bytes, value -> value < ' ' || value > '~');
  }

  private static String quoted(String text, IntPredicate isEscaped) {
    StringBuilder out = new StringBuilder("\"");
    for (int at = 0; at < text.length(); at++) {
      char letter = text.charAt(at);
      if (letter == '"' || letter == '\\') {
        out.append('\\').append(letter);
      } else if (letter == '\n') {
        out.append("\\n");
      } else if (isEscaped.test(letter)) {
        out.append(String.format("\\x%02x", (int) letter));
      } else {
        out.append(letter);
      }
    }
    return out.append('"').toString();
  }

  /** Ends in a space, unless there is nothing to print. */
  public static String annotations(Annotations annotations) {
    return annotations.all().isEmpty() ? "" : "#[" + members(annotations) + "] ";
  }

  private static String members(Annotations annotations) {
    return annotations.all().stream()
        .map(member -> label(member.name()) + value(member.value()))
        .collect(joining(", "));
  }

  private static String label(String name) {
    return IDENTIFIER.matcher(name).matches() ? name : quoted(name);
  }

  private static String value(Annotations.Value value) {
    if (value instanceof Annotations.Count count) {
      return " = " + count.value();
    }
    if (value instanceof Annotations.Size size) {
      return " = u" + size.bits();
    }
    if (value instanceof Annotations.Text text) {
      return " = " + (text.quoted() ? quoted(text.value()) : text.value());
    }
    if (value instanceof Annotations.Reference reference) {
      return " = " + reference.variable();
    }
    if (value instanceof Annotations.Group group) {
      return " = { " + members(group.members()) + " }";
    }
    return value instanceof Annotations.Present
        ? ""
        : " = " + ((Annotations.Verbatim) value).source();
  }
}
