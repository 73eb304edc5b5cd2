package org.loops.dsl.tests.frontend;

import static com.google.common.truth.Truth.assertThat;
import static java.util.stream.Collectors.joining;
import static org.loops.dsl.tests.frontend.Analysed.inFunction;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.syntax.Limits;
import org.loops.dsl.tests.harness.Argument;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Invocation;
import org.loops.dsl.tests.harness.Library;
import org.loops.dsl.tests.harness.Tools;

/** Past a limit there is one refusal, which names a figure of docs/limits.md. */
@Tag("slow")
class LimitsTest {
  private static final int MANY = 50_000;

  static Stream<Arguments> excesses() {
    return Stream.of(
        excess(
            "parentheses",
            "1,000 levels",
            inFunction("x = " + "(".repeat(MANY) + "x" + ")".repeat(MANY) + ";")),
        excess("minus signs", "1,000 levels", inFunction("x = " + "-".repeat(MANY) + "x;")),
        excess("casts", "1,000 levels", inFunction("x = " + "(64u)".repeat(MANY) + "x;")),
        excess("choices", "1,000 levels", inFunction("x = " + "x == 0 ? x : ".repeat(MANY) + "x;")),
        excess("blocks", "1,000 levels", inFunction("if x > 0 {".repeat(MANY))),
        excess("else if", "1,000 levels", inFunction("if x > 0 {} else ".repeat(MANY) + "{}")),
        excess("annotations", "1,000 levels", "#[a = " + "{a = ".repeat(MANY)),
        excess("namespaces", "1,000 levels", "namespace a {".repeat(MANY)),
        excess("sum", "4,096 operands", inFunction("x = x" + " + x".repeat(20_000) + ";")),
        excess("name", "1,024 characters", inFunction("x = " + "y".repeat(MANY) + ";")),
        excess("tokens", "2,000,000 tokens", ";".repeat(Limits.TOKENS + 1)),
        excess("bytes", "8,388,608 bytes", " ".repeat(Limits.FILE_BYTES + 1)),
        excess("number", "65,536 bits", inFunction("x = " + "9".repeat(MANY) + ";")),
        excess("param", "4,096 bits", "param int N = 1 << 5000;"),
        excess("array", "1,073,741,824 bytes", inFunction("stack u64[1 << 28] a;")),
        excess("register array", "65,536 cells", inFunction("reg u64[1 << 20] a;")));
  }

  private static Arguments excess(String name, String limit, String source) {
    return Arguments.argumentSet(name, limit, source);
  }

  @ParameterizedTest
  @MethodSource("excesses")
  void isRefused(String limit, String source) {
    List<String> messages = Analysed.of(source).messages();
    assertThat(messages).hasSize(1);
    assertThat(messages.get(0)).endsWith("is past the limit of " + limit);
    assertThat(Tools.read(Tools.ROOT.resolve("docs/limits.md"))).contains(limit);
  }

  static Stream<Arguments> expansions() {
    String doubling =
        "inline fn g%d(reg u64 x) -> reg u64 { x = g%d(x); x = g%2$d(x); return x; }\n";
    String chain =
        "inline fn g0(reg u64 x) -> reg u64 { x += 1; return x; }\n"
            + IntStream.range(0, 60)
                .mapToObj(level -> doubling.formatted(level + 1, level))
                .collect(joining());
    return Stream.of(
        excess("calls that double", "2,097,152 statements", chain + inFunction("x = g60(x);")),
        excess(
            "an empty loop",
            "40,000,000 steps",
            inFunction("inline int i; for i = 0 to 1000000000000 {}")),
        excess(
            "products of long integers",
            "40,000,000 steps",
            inFunction("inline int i k; k = 1 << 32000; for i = 0 to 100000 { k = k * k / k; }")),
        excess(
            "inline values across branches",
            "40,000,000 steps",
            inFunction(
                """
                inline int i; inline u64[20000] a;
                for i = 0 to 20000 { a[i] = i; }
                for i = 0 to 20000 { if x > 0 { x += 1; } }
                """)),
        excess(
            "variables across branches",
            "20,000,000 live variables",
            inFunction(
                """
                inline int i; reg u64[7000] a;
                for i = 0 to 7000 { a[i] = x; if x > 3 { a[i] += 1; } }
                for i = 0 to 7000 { x += a[i]; }
                """)),
        excess(
            "spills of a register array",
            "2,097,152 statements",
            inFunction("inline int i; reg u64[30000] a; for i = 0 to 100 { #spill(a); }")),
        excess(
            "local globals",
            "2,097,152 statements",
            inFunction(
                """
                inline int i; inline u64[65536] a; global u64[65536] table;
                for i = 0 to 65536 { a[i] = i; }
                for i = 0 to 40 { a[0] = i; table = a; }
                """)),
        excess(
            "unrolled zeroization",
            "1,048,576 stores",
            "#[stackzero = unrolled, stackzerosize = u8]"
                + inFunction("stack u8[500000000] a; a[:u64 0] = x; x = a[:u64 0];")));
  }

  @Test
  void theFlagUnrollsNoMoreZeroizationThanTheAnnotation() {
    Compiled large =
        Compiled.source(
            inFunction("stack u64[2000000] a; a[0] = x; x = a[0];"), "-stack-zero", "loop");
    assertThat(large.messages()).isEmpty();
    assertThat(large.with("-stack-zero", "unrolled").messages()).contains("1,048,576 stores");
  }

  @Test
  void anExecCannotFillTheHeap() {
    String source =
        "fn f() { reg u64 i; for i = 0 to 1000000 { [4096 * i] = i; } } exec f(0:0x1000000000)";
    assertThat(Compiled.source(source).messages()).contains("limit of 67108864 bytes of memory");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "stack u8[200] a; a = #randombytes(a);",
        "stack u8[80] a b; a = #randombytes(a); b = #copy(a);",
        "inline int k; k = 1 << 3000; k = k * k;"
      })
  void workOnLargeValuesCountsAsManySteps(String body) {
    Path file = Tools.write(Tools.directory().resolve("a.jazz"), "fn f() { " + body + " }");
    assertThat(Invocation.of("run", "--steps", 20, file, "f").err()).contains("limit of 20 steps");
    assertThat(Invocation.of("run", "--steps", 200, file, "f").status()).isEqualTo(0);
  }

  @ParameterizedTest
  @MethodSource("expansions")
  void isRefusedAsItGrows(String limit, String source) {
    Compiled compiled = Compiled.source(source);
    assertThat(compiled.diagnostics()).hasSize(1);
    assertThat(compiled.messages()).contains("past the limit of " + limit);
    assertThat(Tools.read(Tools.ROOT.resolve("docs/limits.md"))).contains(limit);
  }

  @Test
  void anIntegerCannotGrowWithoutEnd() {
    assertThat(Analysed.of("param int N = 1 << (1 << 40);").diagnostics().get(0).code())
        .isEqualTo(Code.LIMIT_EXCEEDED);
  }

  @Test
  void filesThatEachRequireTheNextTwiceAreRefused() {
    Map<String, String> files = new HashMap<>();
    String padding = "param int N = 0" + " + 0".repeat(1000) + ";";
    for (int level = 0; level < 60; level++) {
      String next = "require \"%d\"".formatted(level + 1);
      files.put(
          String.valueOf(level),
          "%s namespace a { %s } namespace b { %s }".formatted(padding, next, next));
    }
    files.put("60", "");
    assertThat(Analysed.of("require \"0\"", files).messages())
        .containsExactly("with this file, the program is past the limit of 2,000,000 tokens");
  }

  @Test
  void aFileOfSyntaxErrorsIsNotReadToItsEnd() {
    List<String> messages = Analysed.of(inFunction("x x;\n".repeat(MANY))).messages();
    assertThat(messages).hasSize(Limits.SYNTAX_ERRORS + 1);
    assertThat(messages).contains("this file is past the limit of 20 syntax errors");
  }

  @Test
  void aProgramNearTheLimitsRuns() {
    int depth = Limits.NESTING / 2 - 10;
    String sum = "(".repeat(depth) + "x" + " + 1".repeat(Limits.OPERANDS - 1) + ")".repeat(depth);
    String source = inFunction("if x > 0 {".repeat(depth) + "x = " + sum + ";" + "}".repeat(depth));
    try (Library library = Compiled.source(source).link()) {
      assertThat(library.call("f", Argument.of(1)).word()).isEqualTo(Limits.OPERANDS);
    }
  }

  /**
   * Each level damages the pointer of the one around it, so the analysis passes over each loop
   * twice.
   */
  @Test
  void nestedLoopsDoNotMultiplyTheWork() {
    int depth = 64;
    StringBuilder source = new StringBuilder("export fn f(reg ptr u8[1] r) -> reg ptr u8[1] {\n");
    for (int level = 0; level < depth; level++) {
      source.append(
          "stack u64 iN; stack ptr u8[1] pN = r; for iN = 0 to 1 { r[0] += 1;\n"
              .replace("N", "" + level));
    }
    for (int level = depth - 1; level >= 0; level--) {
      source.append("} pN[0:1] = r; r = pN;\n".replace("N", "" + level));
    }
    try (Library library = Compiled.source(source + "return r; }").link()) {
      assertThat(library.call("f", new Argument.Buffer("00")).buffers()).containsExactly("40");
    }
  }
}
