package org.loops.dsl.tests.passes;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.EnumSet;
import java.util.TreeSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.analysis.Verifier;
import org.loops.dsl.tests.harness.Compiled;

/** Each stage refuses a program that the stage before it takes. */
class VerifierTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          LOWERED        | this kind of statement | export fn f(reg u64 p) { reg u64 i; for i = 0 to 2 { [p] = i; } }
          LOWERED        | a quantifier           | export fn f(reg u64 x) { reg u64 i; x = for any i in (0..3): (x == i); }
          INLINED        | an inline function     | inline fn f() {}
          INLINED        | a register array       | export fn f() { reg u64[2] r; r[0] = 1; }
          INLINED        | is no register         | fn f(reg u64[2] r) {}
          INLINED        | this kind of statement | export fn f() { stack u64[2] a, b; a = #copy(b); }
          SPILLS_LOWERED | this kind of statement | export fn f(reg u64 x) { #spill(x); }
          PRUNED         | has no caller          | fn f() {}
          PRUNED         | an empty branch        | export fn f(reg u64 x) { if x < 1 {} }
          RESOLVED       | a compile-time         | export fn f() { inline int i; i = 1; }
          EXPANDED       | two webs               | export fn f(reg u64 x) { x += 1; x += 2; }
          LAID_OUT       | an array               | export fn f() { stack u64[2] a; a[0] = 1; }
          """)
  void brokenPromiseIsFound(Verifier.Stage stage, String complaint, String text) {
    Program program = Compiled.source(text).result().source().program();
    Verifier.verify(program, new TreeSet<>(EnumSet.allOf(Verifier.Stage.class)).lower(stage));
    assertThat(assertThrows(IllegalStateException.class, () -> Verifier.verify(program, stage)))
        .hasMessageThat()
        .contains(complaint);
  }
}
