package org.loops.dsl.tests.lsp;

import static com.google.common.truth.Truth.assertThat;
import static org.loops.dsl.tests.lsp.Editor.get;

import org.eclipse.lsp4j.HoverParams;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Project.Provider.class)
class SafetyInEditorTest {
  private static final String SUM =
      """
      export fn sum(reg ptr u64[4] a, reg u64 p) -> reg u64 {
        reg u64 i;
        reg u64 total = [p];
        for i in (0..3) { total += a[i]; }
        return total;
      }
      """;

  private static String hover(Buffer buffer, String piece) {
    return get(buffer.documents().hover(new HoverParams(buffer.id(), buffer.at(piece))))
        .getContents()
        .getRight()
        .getValue();
  }

  @AfterEach
  void reset(Project project) {
    project.configure("{}");
  }

  @Test
  void withoutTheSettingThereIsOnlyTheWarning(Project project) {
    Buffer main = project.open(SUM);
    assertThat(hover(main, "i];")).doesNotContain("Range");
    main.replace("0..3", "0..4");
    assertThat(main.codes()).containsExactly("W1001");
  }

  @Test
  void theSettingGivesRangesAndErrors(Project project) {
    project.configure("{\"checkSafety\": true}");
    Buffer main = project.open(SUM);
    assertThat(hover(main, "i];")).contains("Range: 0 to 3.");
    assertThat(hover(main, "i;")).contains("Range: 0 to 3.");
    assertThat(hover(main, "sum(")).contains("p: [0, 8)");
    main.replace("0..3", "0..4");
    assertThat(main.codes()).containsExactly("E1001");
  }
}
