package org.loops.dsl.tests.emit;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.loops.dsl.Observer;
import org.loops.dsl.Validation;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.tests.harness.Argument;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Emulator;
import org.loops.dsl.tests.harness.Library;
import org.loops.dsl.tests.harness.Tools;

/** The frames of the 32-bit targets, at the sizes where an offset or a page runs out. */
class EmulatedFramesTest {
  private static final List<Integer> WORDS =
      List.of(
          2, 3, 31, 127, 255, 256, 500, 504, 508, 511, 512, 1020, 1024, 1025, 4200, 5200, 17000);

  /** Two frames of that many words, whose ends hold the argument across a call of C. */
  private static String functions(int words, String name, String alignment) {
    String frame =
        """
          stack u32[%1$d] cells;  stack u8[1] random;  reg u32 y;
          cells[0] = x;  cells[%1$d - 1] = x;
          cells[0:1] = NAME_aligned(cells[0:1]);
          CALL
          x = cells[0];  y = cells[%1$d - 1];  x += y;
          return x;
        """
            .formatted(words)
            .replace("NAME", name);
    return """
        #[required_alignment = { p = %4$s }]
        fn %1$s_aligned(reg ptr u32[1] p) -> reg ptr u32[1] { return p; }
        fn %1$s_inner(reg u32 x) -> reg u32 { %2$s }
        export fn %1$s(reg u32 x) -> reg u32 { %3$s }
        """
        .formatted(
            name,
            frame.replace("CALL", "random = #randombytes(random);"),
            frame.replace("CALL", "x = %s_inner(x);  cells[0] = x;".formatted(name)),
            alignment);
  }

  static List<String> targets() {
    return Emulator.targets();
  }

  @ParameterizedTest
  @MethodSource("targets")
  @Tag("slow")
  void everyFrameKeepsItsValuesAndIsProved(String arch) {
    String source =
        IntStream.range(0, 2 * WORDS.size())
            .mapToObj(at -> functions(WORDS.get(at / 2), "f" + at, at % 2 == 0 ? "u32" : "u256"))
            .collect(joining());
    for (String flag : List.of("-zero-registers", "-stack-zero=loop")) {
      Compiled compiled =
          Compiled.validated(Compiled.saved(source), List.of("-arch", arch, flag), Observer.NONE);
      assertWithMessage("%s", compiled.messages())
          .that(compiled.verdicts().values().stream().distinct().toList())
          .containsExactly(Validation.Verdict.VALIDATED);
      try (Library library = compiled.with("--verify").link()) {
        for (int at = 0; at < 2 * WORDS.size(); at++) {
          assertWithMessage("f%s", at)
              .that(library.call("f" + at, Argument.of(5)).word())
              .isEqualTo(15);
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("targets")
  void aClearedStackHasNoSecretLeft(String arch) {
    Compiled small = Compiled.source(functions(9, "work", "u32"), "-arch", arch);
    Compiled large = Compiled.source(functions(1300, "work", "u256"), "-arch", arch);

    assertThat(large.assembly()).containsMatch("(and|bic).*(-32|31)");
    for (Compiled compiled : List.of(small, large)) {
      assertThat(wordsLeft(compiled)).isAtLeast(3);
      assertThat(wordsLeft(compiled.with("-stack-zero=loop"))).isEqualTo(0);
      assertThat(wordsLeft(compiled.with("-stack-zero=loop", "-stack-zero-size=u8"))).isEqualTo(0);
      assertThat(wordsLeft(compiled.with("-stack-zero=unrolled"))).isEqualTo(0);
    }
    assertThat(small.with("-stack-zero=loopSCT").codes()).containsExactly(Code.MISSING_FEATURE);
  }

  private static int wordsLeft(Compiled compiled) {
    return Emulator.of(compiled.processor().toString())
        .run(compiled.assembly(), Tools.RESOURCES.resolve("emit/leftovers.c"))
        .status();
  }
}
