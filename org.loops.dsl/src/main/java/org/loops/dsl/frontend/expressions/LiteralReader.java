package org.loops.dsl.frontend.expressions;

import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Arithmetic;
import org.loops.dsl.ir.Type;
import org.loops.dsl.syntax.Limits;

/** The values of numbers, strings and word sizes as they are written. */
public final class LiteralReader {
  private static final Pattern ESCAPE =
      Pattern.compile(
          "\\\\(?:x(?<hex>\\p{XDigit}{2})|(?<decimal>[0-9]{3})|(?<letter>[\\\\\"'ntbr ])"
              + "|(?<join>\\r?\\n[ \\t]*))?|(?<crlf>\\r\\n)");

  private LiteralReader() {}

  public static BigInteger number(Span span) {
    String text = span.text();
    int radix =
        switch (text.length() > 1 && text.charAt(0) == '0' ? text.charAt(1) : '0') {
          case 'x', 'X' -> 16;
          case 'o', 'O' -> 8;
          case 'b', 'B' -> 2;
          default -> 10;
        };
    String digits = text.substring(radix == 10 ? 0 : 2).replace("_", "");
    try {
      if (digits.length() <= Arithmetic.INTEGER_BITS) {
        BigInteger value = new BigInteger(digits, radix);
        if (value.bitLength() <= Arithmetic.INTEGER_BITS) {
          return value;
        }
      }
      throw Limits.exceeded(span, "this number", Arithmetic.INTEGER_BITS, "bits");
    } catch (NumberFormatException malformed) {
      throw new Refusal(Code.SYNTAX, span, "this is not a number in base " + radix)
          .cure("numbers are written like `42`, `0x2a`, `0o52` or `0b10_1010`, with no suffix");
    }
  }

  /** The bytes of a string in UTF-8. A line break in it is one byte, however the file is saved. */
  static byte[] bytes(Span span) {
    String text = span.text().substring(1, span.text().length() - 1);
    if (text.contains("\uFFFD")) {
      throw new Refusal(Code.NOT_TEXT, span, "this string has bytes that are not UTF-8 text")
          .cure("save the source as UTF-8, or write each such byte like `\\xe9`");
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    int done = 0;
    for (Matcher escape = ESCAPE.matcher(text); escape.find(); done = escape.end()) {
      bytes.writeBytes(text.substring(done, escape.start()).getBytes(StandardCharsets.UTF_8));
      if (escape.group("join") == null) {
        int start = span.start() + 1 + escape.start();
        bytes.write(escaped(escape, span.between(start, start + 2)));
      }
    }
    bytes.writeBytes(text.substring(done).getBytes(StandardCharsets.UTF_8));
    return bytes.toByteArray();
  }

  public static String text(Span span) {
    return new String(bytes(span), StandardCharsets.UTF_8);
  }

  private static int escaped(Matcher escape, Span span) {
    if (escape.group("crlf") != null) {
      return '\n';
    }
    if (escape.group("hex") != null) {
      return Integer.parseInt(escape.group("hex"), 16);
    }
    if (escape.group("decimal") != null && Integer.parseInt(escape.group("decimal")) <= 0xff) {
      return Integer.parseInt(escape.group("decimal"));
    }
    if (escape.group("letter") != null) {
      return "\\\"'\n\t\b\r ".charAt("\\\"'ntbr ".indexOf(escape.group("letter")));
    }
    throw new Refusal(Code.SYNTAX, span, "this is not an escape that a string can have")
        .cure(
            "the escapes are `\\n`, `\\t`, `\\r`, `\\b`, `\\\\`, `\\\"`, `\\'`,"
                + " and bytes such as `\\xff` or `\\255`");
  }

  /** From a spelling such as {@code u64} or {@code si8}. */
  public static Type.Word word(String spelling) {
    Type.Flavour flavour =
        spelling.charAt(1) != 'i'
            ? Type.Flavour.PLAIN
            : spelling.startsWith("s") ? Type.Flavour.SIGNED : Type.Flavour.UNSIGNED;
    return new Type.Word(
        Integer.parseInt(spelling.substring(flavour == Type.Flavour.PLAIN ? 1 : 2)), flavour);
  }

  /** From the size of a cast or of an operator, such as {@code 64u} or {@code 8si}. */
  public static Type.Word sized(String size) {
    String digits = size.substring(0, size.length() - (size.endsWith("i") ? 2 : 1));
    return word((size.endsWith("i") ? size.substring(digits.length()) : "u") + digits);
  }
}
