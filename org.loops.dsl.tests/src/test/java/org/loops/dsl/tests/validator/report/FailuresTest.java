package org.loops.dsl.tests.validator.report;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import com.google.common.collect.Iterables;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.loops.dsl.Validation;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Tools;

/** What is said of a text that is not proved. */
class FailuresTest {
  private static final String SUM =
      """
      export fn sum(reg u64 p n) -> reg u64 {
        reg u64 i; reg u64 total = 0;
        for i = 0 to n { total += [p + 8 * i]; }
        [p] = total;
        return total;
      }
      """;

  private static Compiled edited(String program, String pattern, String replacement) {
    Compiled source = Compiled.source(program);
    assertThat(source.assembly()).containsMatch(pattern);
    return source.validating(source.assembly().replaceFirst(pattern, replacement));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          addq(?=.*\\()   | subq                  | subq  | total += | returns 0x
          \\tjb\\t         | ' jbe '               | jbe   | for i    | this jumps, and should not
          %rax, \\(%rdi\\) | %rax, 8(%rdi)         | movq  | [p] =    | writes the byte at 0x1000008
          %rax, \\(%rdi\\) | %rsi, (%rdi)          | movq  | [p] =    | leaves 0x
          \\tret          | ' incq %rbx; ret'     | incq  | return   | does not restore `rbx`
          \\tret          | ' pushq %rax; ret'    | pushq | return   | returns to a wrong address
          """)
  void aDifferenceHasItsInstructionItsStatementAndItsInputs(
      String pattern, String replacement, String instruction, String statement, String words) {
    Compiled proved = edited(SUM, pattern, replacement.replace(";", "\n"));
    Diagnostic error = Iterables.getOnlyElement(proved.diagnostics());
    assertWithMessage("%s", proved.messages()).that(error.code()).isEqualTo(Code.CODE_DIFFERS);
    assertThat(error.span().text()).startsWith(instruction);
    assertThat(Iterables.getLast(error.labels()).span().text())
        .contains(statement.equals("return") ? "sum" : statement);
    assertThat(proved.messages()).contains(words);
    assertThat(proved.messages())
        .containsMatch("p = 0x1000000\\s+n = \\d\\s+\\[0x1000000\\] = hex:");
  }

  /** No guess is near this number, and the text has it nowhere. */
  @Test
  void theProverFindsARareInput() {
    String program = "export fn f(reg u64 x) -> reg u64 { reg u64 r = x; return r; }";
    String trap =
        """
        \txorq $0x12345678, %rdi
        \trolq $17, %rdi
        \tcmpq $0x7654321, %rdi
        \tcmove %rdi, %rax
        \tret\
        """;
    long rare = Long.rotateRight(0x7654321, 17) ^ 0x12345678;
    assertThat(edited(program, "\tret", trap.replace("$", "\\$")).messages())
        .contains("x = 0x" + Long.toHexString(rare));
  }

  @Test
  void aLoopThatDoesNotEndIsNotCalledADifference() {
    String program = "export fn f(reg u64 n) -> reg u64 { while (n > 1) { n >>= 1; } return n; }";
    Compiled proved = edited(program, "\tshr.*", "");
    assertThat(proved.codes()).containsExactly(Code.NOT_PROVED);
    assertThat(proved.messages()).containsMatch("had not ended after \\d+ instructions.*\\s+n = ");
  }

  @Test
  void anInstructionThatIsMissingIsNamed() {
    assertThat(edited(SUM, "\txorl\t%eax, %eax\n", "").messages())
        .contains("loopc also has `xorl %eax, %eax` before this");
  }

  /** With no budget every proof fails, so the search runs on code that is right. */
  @ParameterizedTest
  @ValueSource(strings = {"sum", "base64", "sha256"})
  void rightCodeNeverDiffers(String example) {
    Path file = Tools.ROOT.resolve("examples/" + example + ".jazz");
    Compiled proved = Compiled.file(file, "--validate", "--budget=1");
    assertThat(Set.copyOf(proved.verdicts().values()))
        .containsExactly(Validation.Verdict.OUT_OF_BUDGET);
    assertThat(proved.messages()).doesNotContain("bug in");
  }
}
