package org.loops.dsl.tests.lsp;

import static com.google.common.truth.Truth.assertThat;
import static org.loops.dsl.tests.lsp.Editor.get;

import java.util.List;
import org.eclipse.lsp4j.InlayHintParams;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.loops.dsl.tests.harness.Installation;

@ExtendWith(Project.Provider.class)
class ValidationInEditorTest {
  private static final String PROGRAM =
      """
      fn twice(reg u64 x) -> reg u64 { x += x; return x; }
      export fn first(reg u64 x) -> reg u64 { x = twice(x); return x; }
      export fn second() {}
      """;

  private static List<String> verdicts(Buffer buffer) {
    return get(buffer.documents().inlayHint(new InlayHintParams(buffer.id(), buffer.whole())))
        .stream()
        .filter(hint -> hint.getTooltip().getLeft().contains("loopc validate"))
        .map(hint -> hint.getPosition().getLine() + " " + hint.getLabel().getLeft())
        .toList();
  }

  private static void await(Buffer buffer, String... wanted) throws Exception {
    Installation.await("the verdicts are shown", () -> verdicts(buffer).equals(List.of(wanted)));
  }

  @AfterEach
  void reset(Project project) {
    project.configure("{}");
  }

  @Test
  void withoutTheSettingThereIsNoVerdict(Project project) {
    assertThat(verdicts(project.open(PROGRAM))).isEmpty();
  }

  @Test
  void eachExportFunctionHasItsVerdictWhileTheProgramCompiles(Project project) throws Exception {
    project.configure("{\"validate\": true}");
    Buffer main = project.open(PROGRAM);
    await(main, "1 validated", "2 validated");
    assertThat(main.codes()).isEmpty();
    main.replace("x += x", "x += y");
    await(main);
  }

  @Test
  void aFailedProofIsAnError(Project project) throws Exception {
    project.configure("{\"compilerFlags\": [\"--validate\", \"--budget=1\"]}");
    Buffer main = project.open(PROGRAM.replace("export fn second() {}", ""));
    await(main, "1 ran out of its budget");
    Installation.await("the error is shown", () -> main.codes().equals(List.of("E1103")));
  }
}
