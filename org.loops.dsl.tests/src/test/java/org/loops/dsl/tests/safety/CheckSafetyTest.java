package org.loops.dsl.tests.safety;

import static com.google.common.truth.Truth.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.loops.dsl.tests.harness.Invocation;
import org.loops.dsl.tests.harness.Tools;

/** {@code -checksafety} on the command line. */
class CheckSafetyTest {
  private static final String CELL =
      "export fn f(reg ptr u8[4] a, reg u64 i) -> reg u8 { i &= %d; reg u8 r = a[i]; return r; }";

  private static Path source(String text) {
    return Tools.write(Tools.directory().resolve("main.jazz"), text);
  }

  @Test
  void onlyAProvedProgramIsWritten() {
    Path output = Tools.directory().resolve("out.s");
    Invocation refused = Invocation.of("-checksafety", source(CELL.formatted(7)), "-o", output);
    assertThat(refused.status()).isEqualTo(1);
    assertThat(refused.err()).contains("error[E1001]: `i` may be 4 to 7, and `a` has 4 cells");
    assertThat(refused.err()).endsWith("\nf: not proved safe\n");
    assertThat(Files.exists(output)).isFalse();
    Invocation proved = Invocation.of("-checksafety", source(CELL.formatted(3)), "-o", output);
    assertThat(proved).isEqualTo(new Invocation(0, "", "f: safe\n"));
    assertThat(Tools.read(output)).contains("ret");
  }

  @Test
  void theVerdictsStayOutOfPrintedAssembly() {
    Path file = source(CELL.formatted(3));
    assertThat(Invocation.of("-checksafety", "-pasm", file))
        .isEqualTo(new Invocation(0, Invocation.of("-pasm", file).out(), "f: safe\n"));
  }

  @Test
  void aSliceChoosesTheFunctions() {
    Path file = source(CELL.formatted(7) + CELL.formatted(3).replace("fn f", "fn g"));
    assertThat(Invocation.of("-checksafety", "-slice", "g", file))
        .isEqualTo(new Invocation(0, "", "g: safe\n"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "for i = 0 to n { x = [p + 8 * i]; }                   | p: [0, 8*n)",
        "while (n >= 4) { [:u32 p] = 0; p += 4; n -= 4; }      | p: [0, n)",
        "x = [#aligned :u64 p + 8]; x = [p - 3];               | p: [-3, 16), aligned to 8 bytes",
        "x = [p]; for i in (0..<n) { [:u8 p + i] = 0; }        | p: [0, max(8, n))",
        "for x in reversed [:u64 p : n] { }                    | p: [0, 8*n)",
        "if #bits_msb(i:8, [q : i], ...) = [p : n] && i > 0 { [:u8 q + i - 1] = 0; } | p: [0, min(256, n))",
        "while (#bits_msb(i:16, [q : i], ...[p : n]) = [p : n]) { for reg u8 c in [q : i] { } } | p: [0, n)",
        "q = p + n; while (p < q) { [:u8 p] = 0; p += 1; }     | p: [0, n)",
        "#CLFLUSH(p + 64); #PREFETCHT0(p + 128);               | p: [64, 65)"
      })
  void rawMemoryIsPrintedByPointer(String body, String range) {
    Invocation run =
        Invocation.of(
            "-checksafety", source("export fn f(reg u64 p n) { reg u64 i x q; " + body + " }"));
    assertThat(run.err()).contains("\n  " + range);
  }

  @Test
  void aVectorLoopMustBeSafePastItsDecidingElement() {
    String text =
        "export fn f(reg ptr u8[32] a) { reg u64 i r; %s r = for any i in (0..63): (a[i] >= 0); }";
    assertThat(Invocation.of("-checksafety", source(text.formatted(""))).status()).isEqualTo(0);
    assertThat(Invocation.of("-checksafety", source(text.formatted("#[vector]"))).err())
        .contains("E1001");
  }

  @Test
  void safetyparamSaysWhichArgumentIsThePointer() {
    Path file = source("export fn f(reg u64 i p) { [:u8 i + p] = 0; } export fn g(reg u64 j) {}");
    assertThat(Invocation.of("-checksafety", file).err()).contains("i: [0, p + 1)");
    for (String spec : List.of("f>p;i", "p;", "g>j;|f>p;16")) {
      assertThat(Invocation.of("-checksafety", "-safetyparam", spec, file).err())
          .contains("p: [0, i + 1)");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '/',
      value = {
        "g>p;n     / 1 / names `g`, which is no export function",
        "local>p;  / 1 / names `local`, which is no export function",
        "f>q;n     / 1 / names `q`, which is no parameter of `f`",
        "f>p;m     / 1 / names `m`, which is no parameter of `f`",
        "f>p;|q;   / 1 / names `q`, which is no parameter of an export function",
        "f>list[2] / 1 / names `list[2]`",
        "f>p>n     / 2 / does not have the form",
        "f>p;n;n   / 2 / does not have the form",
        "''        / 2 / does not have the form"
      })
  void aSafetyparamThatCannotBeUsedIsAnError(String spec, int status, String message) {
    Path file = source("fn local(reg u64 p) {} export fn f(reg u64 p n, reg ptr u64[2] list) {}");
    String right = "f>p,list[1];n,32";
    assertThat(Invocation.of("-checksafety", "-safetyparam", right, file).status()).isEqualTo(0);
    Invocation run =
        Invocation.of("-checksafety", "-safetyparam", spec, "-safetyparam", right, file);
    assertThat(run.status()).isEqualTo(status);
    assertThat(run.err()).contains(message);
  }

  @Test
  void aChosenPointerCountsAsBoth() {
    String loop = "while (n > 0) { [:u8 p] = 0; p += 1; n -= 1; }";
    Path file = source("export fn f(reg u64 p q n) { p = q + 1 if n > 5; %s }".formatted(loop));
    assertThat(Invocation.of("-checksafety", file).err())
        .isEqualTo("f: safe\n  p: [0, n)\n  q: [1, n + 1)\n");
  }

  /** With an attempt at the invariant for each word, the check would go past its limit of steps. */
  @Test
  void aLongChainOfWordsTakesFewAttempts() {
    int words = 5000;
    StringBuilder start = new StringBuilder();
    StringBuilder body = new StringBuilder();
    for (int at = 0; at < words; at++) {
      start.append("stack u64 s%d = 0;\n".formatted(at));
      body.append("s%d = %s;\n".formatted(at, at + 1 < words ? "s" + (at + 1) : "i"));
    }
    String text =
        "export fn f(reg u64 n) -> reg u64 { reg u64 i = 0; %s while (i < n) { %s i += 1; } i = s0; return i; }";
    assertThat(Invocation.of("-checksafety", source(text.formatted(start, body))).status())
        .isEqualTo(0);
  }

  @Test
  void theManualShowsRealOutput() {
    String page = Tools.read(Tools.ROOT.resolve("docs/safety.md"));
    List<String> programs =
        Pattern.compile("(?s)```jasmin\n(.*?)```")
            .matcher(page)
            .results()
            .map(block -> block.group(1))
            .toList();
    assertThat(programs).isNotEmpty();
    for (String program : programs) {
      Path file = source(program);
      Invocation run = Invocation.of("-checksafety", file);
      assertThat(page)
          .contains("main.jazz\n" + run.err().replace(file.toString(), "main.jazz") + "```");
    }
  }
}
