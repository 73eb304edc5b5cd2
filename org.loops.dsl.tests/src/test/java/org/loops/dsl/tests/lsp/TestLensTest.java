package org.loops.dsl.tests.lsp;

import static com.google.common.truth.Truth.assertThat;
import static org.loops.dsl.tests.lsp.Editor.get;

import com.google.common.collect.Iterables;
import java.util.List;
import org.eclipse.lsp4j.CodeLens;
import org.eclipse.lsp4j.CodeLensParams;
import org.eclipse.lsp4j.Command;
import org.eclipse.lsp4j.ExecuteCommandParams;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A test can be run from its line. */
@ExtendWith(Project.Provider.class)
class TestLensTest {
  private static final String PROGRAM =
      """
      fn twice(reg u64 x) -> reg u64 { x += x; return x; }
      #[test] fn doubles() { reg u64 x = twice(2); assert("four", x == 4); }
      #[test] fn triples() { reg u64 x = twice(2); assert("six", x == 6); }
      """;

  private static List<? extends CodeLens> lenses(Buffer buffer) {
    return get(buffer.documents().codeLens(new CodeLensParams(buffer.id())));
  }

  /** Gives the message that the editor then shows. */
  private static String run(Project project, Command command) {
    Editor editor = project.editor();
    var params = new ExecuteCommandParams(command.getCommand(), command.getArguments());
    editor.settle(
        () -> {
          var unused = editor.server().getWorkspaceService().executeCommand(params);
        });
    return Iterables.getLast(editor.messages());
  }

  @Test
  void aFailureIsShownAndMarkedUntilTheNextEdit(Project project) {
    Buffer main = project.open(PROGRAM);
    List<? extends CodeLens> lenses = lenses(main);
    assertThat(lenses.stream().map(lens -> lens.getRange().getStart().getLine()).toList())
        .containsExactly(1, 2);
    assertThat(run(project, lenses.get(0).getCommand())).isEqualTo("doubles passed.");
    assertThat(main.codes()).isEmpty();
    assertThat(run(project, lenses.get(1).getCommand()))
        .isEqualTo("triples failed: the assertion `six` fails; left:  4 (0x4); right: 6 (0x6).");
    assertThat(main.codes()).containsExactly("E0603");
    main.replace("twice(2); assert(\"six", "twice(3); assert(\"six");
    assertThat(main.codes()).isEmpty();
    assertThat(run(project, lenses.get(1).getCommand())).isEqualTo("triples passed.");
  }

  @Test
  void aTestWithAnErrorDoesNotRun(Project project) {
    Buffer main = project.open(PROGRAM);
    Command stale = lenses(main).get(0).getCommand();
    main.replace("x += x", "x += y");
    assertThat(lenses(main)).isEmpty();
    assertThat(run(project, stale)).contains("no test here");
  }
}
