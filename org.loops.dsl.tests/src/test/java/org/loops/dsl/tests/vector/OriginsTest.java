package org.loops.dsl.tests.vector;

import static com.google.common.truth.Truth.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.loops.dsl.tests.harness.Compiled;

/** Vector code can be traced back to the statements that it comes from. */
class OriginsTest {
  private static final String PROGRAM =
      """
      export fn f(reg ptr u32[8] a) -> reg ptr u32[8] {
        reg u32 x y;
        #[vector] for reg u64 i = 0 to 8 {
          x = a[i];
          x *= x;
          y = x >> 3;
          y -= x;
          a[i] = y;
        }
        return a;
      }
      """;

  @Test
  void aNewStatementRenamesNoVectorOfAnotherVariable() {
    String longer = PROGRAM.replace("x *= x;", "x += 1;  x *= x;");

    assertThat(targets(PROGRAM)).containsExactly("y_lanes", "y_lanes_1");
    assertThat(targets(longer)).isEqualTo(targets(PROGRAM));
  }

  private static List<String> targets(String source) {
    return Compiled.source(source)
        .plainJasmin()
        .lines()
        .filter(line -> line.contains("#VPSRL") || line.contains("#VPSUB"))
        .map(line -> line.substring(0, line.indexOf('=')).strip())
        .toList();
  }

  @Test
  void eachInstructionHasTheLineOfItsStatement() {
    String assembly = Compiled.source(PROGRAM, "-g").assembly();

    assertThat(assembly).containsMatch("\\.loc\\s+1 5 .*\\n\\s*vpmulld");
    assertThat(assembly).containsMatch("\\.loc\\s+1 7 .*\\n\\s*vpsubd");
    assertThat(assembly).containsMatch("\\.loc\\s+1 8 .*\\n\\s*vmovdqu");
  }
}
