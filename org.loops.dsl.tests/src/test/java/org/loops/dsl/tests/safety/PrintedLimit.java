package org.loops.dsl.tests.safety;

import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads an end of a printed range, such as {@code max(4, (3*n + 1)/2)}, as its user would. */
final class PrintedLimit {
  private static final Pattern TERM = Pattern.compile("(-?)(?:(\\d+)\\*)?(\\w+)");

  private PrintedLimit() {}

  /** Gives nothing if it names something other than these arguments. */
  static Optional<BigInteger> value(String text, Map<String, BigInteger> arguments) {
    if (text.matches("(min|max)\\(.*")) {
      List<Optional<BigInteger>> all =
          Stream.of(text.substring(4, text.length() - 1).split(", "))
              .map(each -> value(each, arguments))
              .toList();
      return all.contains(Optional.<BigInteger>empty())
          ? Optional.empty()
          : all.stream()
              .map(Optional::orElseThrow)
              .reduce(text.startsWith("min") ? BigInteger::min : BigInteger::max);
    }
    String[] fraction = text.replace(" ", "").split("/", 2);
    BigInteger sum = BigInteger.ZERO;
    for (Matcher term = TERM.matcher(fraction[0]); term.find(); ) {
      BigInteger value =
          term.group(3).matches("\\d+")
              ? new BigInteger(term.group(3))
              : arguments.get(term.group(3));
      if (value == null) {
        return Optional.empty();
      }
      sum =
          sum.add(
              value.multiply(new BigInteger(term.group(1) + Objects.toString(term.group(2), "1"))));
    }
    return Optional.of(fraction.length == 1 ? sum : sum.divide(new BigInteger(fraction[1])));
  }
}
