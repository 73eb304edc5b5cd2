package org.loops.dsl.tests.lsp;

import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Programs that several tests use. */
final class Samples {
  static final String SUM =
      """
      export fn sum(reg u64 p, reg u64 n) -> reg u64 {
        reg u64 i, total;
        total = 0;
        for i = 0 to n {
          total += [p + 8 * i];
        }
        return total;
      }
      """;

  private Samples() {}

  /** Keeps that many words alive through a loop, besides its counter and a pointer. */
  static String crowded(int words) {
    return "export fn crowded(reg u64 p) {\n  reg u64 i;\n"
        + each(words, "  reg u64 v# = [p + 8 * #];\n")
        + "  for i = 0 to 8 {\n    reg u64 t = [p];\n"
        + each(words, "    v# += t;\n")
        + "  }\n"
        + each(words, "  [p + 8 * #] = v#;\n")
        + "}\n";
  }

  static String each(int count, String line) {
    return IntStream.range(0, count)
        .mapToObj(index -> line.replace("#", String.valueOf(index)))
        .collect(Collectors.joining());
  }
}
