package org.loops.dsl.tests.plain;

import static com.google.common.truth.Truth.assertThat;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.loops.dsl.tests.harness.Argument;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Interpreted;
import org.loops.dsl.tests.harness.JasminTools;
import org.loops.dsl.tests.harness.Library;

/** Many exits in a row must not nest the plain Jasmin once for each. */
class LongRowsTest {
  private static final int DEEPEST = 40;

  /**
   * The row takes the place of the {@code %s}, and {@code @} is the number of each of its parts.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      textBlock =
          """
          1100 ~ for i = 0 to 3 { %s }               ~ if x == @ { break; } r += 1;
          100  ~ for i = 0 to 3 { %s }               ~ if x == @ { continue; } r += 1;
          100  ~ for i = 0 to 3 { %s }               ~ if r == @ { continue; } r += 2; if x == @ { break; }
          100  ~ for i = 0 to 3 { k = 1; %s }        ~ k += 2; if x == k { break; } r += k;
          100  ~ for i = 0 to 3 { if x == 3 { continue; } p = T[1:1]; %s r += p[0]; } ~ if x == @ { break; } r += 1;
          100  ~ for i = 0 to 3 { %s }               ~ p = T[1:1]; r += p[0]; if x == @ { break; }
          100  ~ #inline for i = 0 to 2 { %s }       ~ if x != @ { r += 1; } else { break; }
          100  ~ for k = 0 to 2 { %s }               ~ if k == @ - 70 { break; } r += x;
          100  ~ for i = 0 to 3 { %s }               ~ if #bits_msb(@:8, _:56) = x { break; } r += 1;
          100  ~ for i = 0 to 3 { %s }               ~ if for any y in (1, 2): (x == y + @) { break; } r += 1;
          100  ~ if %s x == 0 { r = 1; }             ~ for any y in (0..1): (x == y + @) ||
          100  ~ if %s y > 3 { r = 1; }              ~ #bits_lsb(y:8, 0:56) = x &&
          100  ~ if %s y > 3 { r = 1; } else { r = 2; } ~ #bits_lsb(y:8, 0:56) = x &&
          """)
  void theTextStaysShallowAndGivesTheSameResults(int parts, String around, String part) {
    String row =
        IntStream.range(0, parts)
            .mapToObj(number -> part.replace("@", String.valueOf(number)))
            .collect(joining("\n"));
    Compiled source =
        Compiled.source(
            "u64[2] T = {5, 7};\n"
                + "export fn f(reg u64 x) -> reg u64 { reg ptr u64[1] p; reg u64 i y; inline int k; reg u64 r = 0;\n"
                + around.formatted(row)
                + "\nreturn r; }");
    String plain = source.plainJasmin();
    assertThat(depth(plain)).isAtMost(DEEPEST);
    compare(source, Compiled.source(plain, "--strict").link());
    if (JasminTools.arePresent()) {
      compare(source, source.linkThroughJasminc());
    }
  }

  private static int depth(String text) {
    int depth = 0;
    int deepest = 0;
    for (int at = 0; at < text.length(); at++) {
      depth += text.charAt(at) == '{' ? 1 : text.charAt(at) == '}' ? -1 : 0;
      deepest = Math.max(deepest, depth);
    }
    return deepest;
  }

  private static void compare(Compiled source, Library library) {
    Interpreted reference = new Interpreted(source.result().source().program());
    try (library) {
      for (long x : new long[] {0, 3, 49, 50, 51, 99, 151, 1099, 5000, 77L << 56}) {
        Argument argument = Argument.of(x);
        assertThat(library.call("f", argument)).isEqualTo(reference.call("f", List.of(argument)));
      }
    }
  }
}
