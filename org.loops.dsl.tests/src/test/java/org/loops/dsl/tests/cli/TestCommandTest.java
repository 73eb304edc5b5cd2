package org.loops.dsl.tests.cli;

import static com.google.common.truth.Truth.assertThat;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.loops.dsl.tests.harness.Invocation;
import org.loops.dsl.tests.harness.Tools;

/** {@code loopc test}. The page on testing shows its output, and a test holds it to that. */
class TestCommandTest {
  private static final String PASSING = "#[test] fn passes() { assert(\"true\", 1 < 2); }\n";

  private final Path folder = Tools.directory();

  private Path file(String name, String text) {
    return Tools.write(folder.resolve(name), text);
  }

  private Invocation test(String source, String... options) {
    return Invocation.of(
        Stream.concat(Stream.of("test", file("a.jazz", source)), Stream.of(options)).toArray());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          while (true) {}                                      | past the limit of 1000 steps
          x = x / y;                                           | division by zero
          _, _, _, _, _, x, y = #DIV(x, x, x);                 | the processor traps
          [y] = 1;                                             | outside the memory
          y = 0x1000; x = [y];                                 | has no value
          a[x + 1] = 0;                                        | E0401
          a[0] = 1; assert("", a == a);                        | byte 1 of `a` is read
          assert("", x + 1 == y);                              | left:  2 (0x2)
          assert("", x == 1 && x - 2 >s y);                    | left:  -1 (0xffffffffffffffff)
          assert("", !(x > y));                                | right: 0 (0x0)
          a = "ab"; assert("", a == {0x61, 0x63});             | right: 61 63
          a = "ab"; assert("", a == "ac");                     | first differ at index 1
          a = "ab"; assert("", a != "ab");                     | left:  61 62
          reg u64 z; assert("", is_var_init(z));               | this is false
          a[0] = 1; assert("", is_arr_init(a, 0, 2));          | this is false
          y = 0x1000; [y] = 0; assert("", is_mem_init(y, 9));  | this is false
          """)
  void aFailureIsExplainedAndStopsNoOtherTest(String body, String why) {
    String failing = "#[test] fn fails() { stack u8[2] a; reg u64 x = 1, y = 0; " + body + " }\n";
    Invocation run = test(failing + PASSING, "--steps", "1000", "-nowarning");
    assertThat(run.err()).contains(why);
    assertThat(run.out()).containsMatch("fails ... FAILED\n.*passes ... ok\n1 passed, 1 failed\n$");
    assertThat(run.status()).isEqualTo(1);
  }

  @Test
  void aLongArrayIsShownAroundItsFirstDifference() {
    String source =
        """
        #[test] fn differs() {
          stack u32[100] a b;
          for reg u64 i = 0 to 100 { a[i] = i; b[i] = i; }
          b[50] = 0xdead;
          assert("", a == b);
        }
        """;
    assertThat(test(source).err())
        .containsMatch("right: .from index 42.* 00000031 0000dead .* \\.{3}");
  }

  @Test
  void noTestSeesTheMemoryOfAnother() {
    String source =
        """
        #[test] fn writes() { reg u64 p = 0x1000; [p] = 1; }
        #[test] fn reads() { reg u64 p = 0x1000; p = [p]; }
        """;
    assertThat(test(source).out()).contains("reads ... FAILED");
  }

  @Test
  void theFilterSearchesTheQualifiedNames() {
    file("lib.jinc", "#[test] fn positive() { assert(\"\", N > 0); }");
    String source =
        """
        namespace Zero { param int N = 0; require "lib.jinc" }
        namespace One { param int N = 1; require "lib.jinc" }
        """;
    assertThat(test(source).out()).endsWith("1 passed, 1 failed\n");
    assertThat(test(source, "--filter", "^One::"))
        .isEqualTo(
            new Invocation(
                0, folder.resolve("a.jazz") + ": One::positive ... ok\n1 passed, 0 failed\n", ""));
  }

  @Test
  void aParamCanBeOverridden() {
    String source = "param int N = 0; #[test] fn one() { assert(\"\", N == 1); }";
    assertThat(test(source).status()).isEqualTo(1);
    assertThat(test(source, "-DN=1").status()).isEqualTo(0);
    assertThat(test(source, "-D", "N=1", "-D", "M=1").status()).isEqualTo(1);
  }

  @Test
  void aRunOfNoTestFails() {
    assertThat(test("fn f() {}"))
        .isEqualTo(
            new Invocation(
                1, "0 passed, 0 failed\n", "loopc: error: there is no `#[test]` function\n"));
    assertThat(test(PASSING, "--filter=other").status()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "#[test] fn f() { x = 1; }",
        "#[test] fn f( {",
        "#[test] fn f(reg u64 x) {}",
        "#[test] export fn f() {}",
        "#[tests] fn f() {}"
      })
  void aTestThatCannotRunFailsItsFileAndNoOther(String source) {
    Invocation run =
        Invocation.of(
            "test",
            "-nowarning",
            file("bad.jazz", source),
            folder.resolve("none.jazz"),
            file("good.jazz", PASSING));
    assertThat(run.err()).containsMatch("(?s)bad.jazz:1:\\d+: error.*cannot read .*none.jazz");
    assertThat(run.out()).endsWith("1 passed, 2 failed\n");
    assertThat(run.status()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"--filter=(", "--steps=0", "--steps=many", "-checksafety"})
  void badUsageRunsNothing(String option) {
    Invocation run = test(PASSING, option);
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"--emit=asm", "--emit=jasmin", "--emit=header"})
  void whatOnlyTestsUseLeavesNoTrace(String emit) {
    String program = "u8[1] KEPT = {1};\nexport fn f(reg u64 x) -> reg u64 { x += 1; return x; }\n";
    String tests =
        """
        u64[2] VECTOR = {1, 2};
        fn pick(reg u64 i) -> reg u64 { reg u64[2] cells = #copy(VECTOR); i = cells[i]; return i; }
        #[test] fn t() { reg u64 x = pick(0); x = f(x); assert("", x == 2 && VECTOR != "0123456789abcdef"); }
        """;
    Invocation without = Invocation.of(file("a.jazz", program), emit, "-wall");
    assertThat(Invocation.of(file("a.jazz", program + tests), emit, "-wall")).isEqualTo(without);
    assertThat(test(program + tests).status()).isEqualTo(0);
  }

  @Test
  void aTestHidesNoFunctionFromTheConstantTimeCheck() {
    String leaks = "fn leaks(reg u64 p) { p = [p]; [p] = 0; }\n#[test] fn t() { leaks(0); }\n";
    String export = "export fn f() {}\n";
    assertThat(Invocation.of("ct", file("a.jazz", leaks)).err()).contains("E0802");
    assertThat(Invocation.of("ct", file("a.jazz", export + leaks)).status()).isEqualTo(0);
    assertThat(
            Invocation.of("ct", file("a.jazz", export + "#[ct=\"public -> ()\"] " + leaks)).err())
        .contains("E0802");
  }
}
