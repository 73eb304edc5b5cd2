package org.loops.dsl.tests.bits;

import static com.google.common.truth.Truth.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.loops.dsl.tests.harness.Compiled;

/** Counts what a pattern costs in the assembly. */
class PatternCodeTest {
  @ParameterizedTest
  @CsvSource({
    "msb, 4, 6, 2",
    "msb, 8, 6, 2",
    "lsb, 8, 13, 2",
    "msb, 8, 13, 2",
    "lsb, 2, 12, 2",
    "lsb, 8, 8, 1",
    "msb, 16, 10, 3"
  })
  void accessesAreAsWideAsThePatternAllows(String order, int fields, int width, long accesses) {
    String pattern =
        IntStream.range(0, fields)
            .mapToObj(k -> "v[" + k + "]:" + width)
            .collect(Collectors.joining(", ", "#bits_" + order + "(", ")"));
    for (String statement : List.of(pattern + " = [p];", "[p] = " + pattern + ";")) {
      String assembly =
          Compiled.source(
                  "export fn f(reg ptr u32[16] v, reg u64 p) -> reg ptr u32[16] { "
                      + statement
                      + " return v; }")
              .assembly();
      assertThat(assembly.lines().filter(line -> line.contains("(%rsi)")).count())
          .isEqualTo(accesses);
    }
  }

  @Test
  void constantsShareOneComparisonAfterOneSizeTest() {
    Compiled compiled =
        Compiled.source(
            """
        export fn f(reg u64 p length) -> reg u64 {
          reg u64 r = 0;
          if #bits_msb(4:4, r:4, 7:8, _:3, 1:13, ...) = [p : length] { r ^= 1; }
          return r;
        }
        """);
    assertThat(compiled.mnemonics().stream().filter(name -> name.startsWith("j")).count())
        .isEqualTo(2);
    assertThat(compiled.assembly().lines().filter(line -> line.contains("(%rdi)")).count())
        .isEqualTo(1);
  }

  @Test
  void neighboursShareARotation() {
    Compiled compiled =
        Compiled.source(
            """
        export fn f(reg u64 x) -> reg u64, reg u64 {
          reg u64 a, b;
          #bits_lsb(_:7, a:5, b:9, ...) = x;
          return a, b;
        }
        """);
    assertThat(compiled.mnemonics().stream().filter(name -> !name.startsWith("mov")).toList())
        .containsExactly("rolq", "shrq", "andl", "ret");
  }

  @Test
  void lanesGoFromMemoryStraightIntoAVector() {
    Compiled compiled =
        Compiled.source(
            """
        export fn f(reg ptr u8[8] b, reg ptr u32[2] w) -> reg u128 {
          reg u128 v = #bits_lsb(b[7]:8, b[2]:8, 0:16, w[1]:32, 0:64);
          return v;
        }
        """);
    assertThat(compiled.mnemonics())
        .containsExactly("vpxor", "vpinsrb", "vpinsrb", "vpinsrd", "ret");
  }

  @Test
  void aWholeFieldIsALoadAlone() {
    Compiled compiled =
        Compiled.source(
            "export fn f(reg u64 p) -> reg u64 { reg u64 r; #bits_msb(_:40, little r:16, _:8) = [p]; return r; }");
    assertThat(compiled.mnemonics()).containsExactly("movzwl", "ret");
  }
}
