package org.loops.dsl.tests.harness;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No slip in a test program's comments turns a check off. */
class ExpectationsTest {
  private static final String PROGRAM =
      "export fn f(reg u64 x) -> reg u64 { reg u64 r = x + 1; return r; }\n";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "// expct f(1) -> 2",
        "// Expect f(1) -> 2",
        "// Expcet f(1) -> 2",
        "// f(1) -> 2",
        "//expect f(1) -> 2",
        "/// expect f(1) -> 2",
        "//  expect f(1) -> 2",
        "  // expect f(1) -> 2",
        "/* expect f(1) -> 2 */",
        "param int N = 1; // expect f(1) -> 2",
        "// expect f(1) = 2",
        "// expect f(1) -> ",
        "// expect f(1; 2) -> 2",
        "// expect f(1) -> 2 + 1",
        "// say: text",
        "// says text",
        "// Says: text",
        "// flag: -wea",
        "// at most 8 instruction",
        "// at most eight jumps",
        "// At most 8 instructions",
        "// assembly contains: lea",
        "\t// assembly lacks: lea",
        "// not-strict",
        "// not for jasminc",
        "// not interpeted: why",
        "param int N = 1; // eror E0201",
        "param int N = 1; // Error E0201",
        "param int N = 1; //error E0201",
        "param int N = 1; // E0201",
        "param int N = 1; // error",
        "param int N = 1; // error E201",
        "param int N = 1; // warning W0104, W0105",
        "param int N = 1; // warning W0104 // error E0201"
      })
  void aSlipIsAnErrorThatNamesItsLine(String line) {
    assertThat(failureOf(PROGRAM + line + "\n")).contains("line 2: " + line);
  }

  @Test
  void proseStandsBesideDirectives() {
    String prose =
        """
        // Expect no error here: at most 8 instructions would do.
        // jasminc gives the same.
        /* a block /* that nests */, with // in it */
        u8[4] text = "a//b"; // `text` is unused.
        """;
    assertThat(failureOf(prose + PROGRAM + "// expect f(1) -> 3\n"))
        .contains("in the interpreter: // expect f(1) -> 3");
  }

  @Test
  void aRefusedProgramCannotExpectResults() {
    assertThat(failureOf(PROGRAM + "param int N = M; // error E0201\n// expect f(1) -> 2\n"))
        .contains("would leave unchecked");
  }

  @Test
  void aProgramThatIsProvedCannotBeExempt() {
    assertThat(failureOf(PROGRAM + "// not validated: it is hard\n")).contains("a proof fails");
  }

  private static String failureOf(String program) {
    return assertThrows(
            AssertionError.class,
            () -> Expectations.check(Tools.write(Tools.directory().resolve("a.jazz"), program)))
        .getMessage();
  }
}
