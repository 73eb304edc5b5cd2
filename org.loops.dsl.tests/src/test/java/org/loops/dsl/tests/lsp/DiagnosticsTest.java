package org.loops.dsl.tests.lsp;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.eclipse.lsp4j.Diagnostic;
import org.eclipse.lsp4j.DiagnosticSeverity;
import org.eclipse.lsp4j.DidChangeWatchedFilesParams;
import org.eclipse.lsp4j.FileChangeType;
import org.eclipse.lsp4j.FileEvent;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.services.WorkspaceService;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Tools;

@ExtendWith(Project.Provider.class)
class DiagnosticsTest {
  @Test
  void unsavedTextGetsTheCodeTheRangeAndTheRelatedPlace(Project project) {
    Buffer main = project.open(Samples.SUM);
    assertThat(main.diagnostics()).isEmpty();

    main.replace("total += [", "/* é 😀 */ i += 1; total += [");
    assertThat(main.codes()).containsExactly("E0302");
    Diagnostic error = main.diagnostics().get(0);
    assertThat(error.getSeverity()).isEqualTo(DiagnosticSeverity.Error);
    assertThat(error.getRange()).isEqualTo(new Range(main.at("i += 1"), main.at("i^ += 1")));
    assertThat(error.getMessage().getLeft()).contains("help: ");
    assertThat(project.describe(error.getRelatedInformation().get(0).getLocation()))
        .isEqualTo("main.jazz:4 for i = 0 to n");

    main.replace("i += 1;", "");
    assertThat(main.diagnostics()).isEmpty();
  }

  @Test
  void windowsLineEndsChangeNothing(Project project) {
    Buffer main = project.open(Samples.SUM.replace("\n", "\r\n"));
    main.replace("return total", "return totl");
    assertThat(Buffer.slice(main.text(), main.diagnostics().get(0).getRange())).isEqualTo("totl");
  }

  @Test
  void registerAndStackAllocationReport(Project project) {
    assertThat(project.open("a.jazz", Samples.crowded(13)).codes()).containsExactly("E0504");
    Buffer stale =
        project.open(
            "b.jazz",
            """
            export fn f() -> reg u64 {
              stack u64[2] s; reg ptr u64[2] r; reg u64 x;
              s[0] = 0; r = s; r[0] = 1; x = s[0];
              x += r[0];
              return x;
            }
            """);
    assertThat(stale.codes()).containsExactly("E0402");
  }

  @AfterEach
  void reset(Project project) {
    project.configure("{}");
  }

  /** Each program of the compiler's own tests that expects a message, under the default flags. */
  @Test
  void theCommandLineSaysTheSame(Project project) {
    // Secrets are the business of another command.
    project.configure("{\"checkSecrets\": \"off\"}");
    int compared = 0;
    for (Path file : Tools.filesUnder(Tools.RESOURCES.resolve("programs"), ".jazz")) {
      String text = Tools.read(file);
      if (text.matches("(?s).*// (error|warning) .*")
          && !text.matches("(?s).*(// flags:|require|\uFEFF).*")) {
        Buffer buffer = project.open(file.getFileName().toString(), text);
        List<String> expected =
            Compiled.file(buffer.path()).diagnostics().stream()
                .map(each -> each.code().id() + " " + each.span().line() + " " + each.span().text())
                .toList();
        assertWithMessage("%s", file)
            .that(
                buffer.diagnostics().stream()
                    .map(
                        each ->
                            each.getCode().getLeft()
                                + " "
                                + (each.getRange().getStart().getLine() + 1)
                                + " "
                                + Buffer.slice(text, each.getRange()))
                    .toList())
            .isEqualTo(expected);
        buffer.close();
        compared++;
      }
    }
    assertThat(compared).isAtLeast(10);
  }

  @Test
  void aFragmentIsCheckedWithTheNamesOfItsIncluder(Project project) {
    project.write(
        "app/main.jazz",
        "param int N = 4;\nrequire \"../lib/all.jinc\"\nexport fn f(reg u64 x) -> reg u64 { x = g(x); return x; }\n");
    project.write("lib/all.jinc", "namespace A { }\nrequire \"g.jinc\"\n");
    Buffer fragment =
        project.open("lib/g.jinc", "fn g(reg u64 x) -> reg u64 { x += N; return x; }\n");
    assertThat(fragment.diagnostics()).isEmpty();

    Path main = project.directory().resolve("app/main.jazz");
    fragment.replace("fn g(", "fn h(");
    assertThat(project.editor().diagnostics(main)).hasSize(1);
    project.editor().settle(fragment::close);
    assertThat(project.editor().diagnostics(main)).isEmpty();
  }

  @Test
  void anOpenIncluderWinsAndItsEditsReachTheFragment(Project project) {
    project.write("near.jazz", "param int N = 4;\nrequire \"g.jinc\"\n");
    Buffer fragment = project.open("g.jinc", "u64 G = N;\n");
    Buffer far = project.open("far/away.jazz", "param int N = 4;\nrequire \"../g.jinc\"\n");
    far.replace("int N", "int M");
    assertThat(fragment.codes()).containsExactly("E0201");
    project.editor().settle(far::close);
    assertThat(fragment.codes()).isEmpty();
  }

  @Test
  void aFragmentThatNothingRequiresStandsAlone(Project project) {
    assertThat(project.open("g.jinc", "u64 G = N;\n").codes()).containsExactly("E0201");
  }

  @Test
  void aFileThatAppearsOnDiskIsNoticed(Project project) {
    Buffer main = project.open("require \"late.jinc\"\n");
    assertThat(main.codes()).containsExactly("E0102");
    var created =
        new FileEvent(project.write("late.jinc", "").toUri().toString(), FileChangeType.Created);
    WorkspaceService service = project.editor().server().getWorkspaceService();
    project
        .editor()
        .settle(
            () -> service.didChangeWatchedFiles(new DidChangeWatchedFilesParams(List.of(created))));
    assertThat(main.codes()).isEmpty();
  }

  @Test
  void aFolderThatMovesIsNoticedWithoutAWordFromTheEditor(Project project) throws IOException {
    Path folder = project.write("lib/a.jinc", "").getParent();
    Buffer main = project.open("require \"lib/a.jinc\"\n");

    Path moved = Files.move(folder, folder.resolveSibling("moved"));
    project.editor().await(() -> main.codes().equals(List.of("E0102")));
    Files.move(moved, folder);
    project.editor().await(() -> main.codes().isEmpty());
  }

  @Test
  void aChangeOutsideTheWorkspaceIsNoticedAlsoIfARequestSeesItFirst(Project project) {
    Path outside = Tools.write(Tools.directory().resolve("a.jinc"), "param int A = 1;");
    project.configure("{\"includePaths\": {\"Far\": \"%s\"}}".formatted(outside.getParent()));
    Buffer main = project.open("from Far require \"a.jinc\"\nu64 G = A;\n");

    Tools.write(outside, "");
    main.tokens();
    project.editor().await(() -> main.codes().equals(List.of("E0201")));
  }

  @Test
  void includePathsComeFromTheEnvironmentAndFromTheSetting(Project project) {
    project.write("../" + Project.LIBRARY + "/a.jinc", "param int A = 1;\n");
    project.write("set lib/b.jinc", "param int B = A;\n");
    Buffer main = project.open("from Env require \"a.jinc\"\nfrom Set require \"b.jinc\"\n");
    assertThat(Buffer.slice(main.text(), main.diagnostics().get(0).getRange())).isEqualTo("Set");

    project.configure(
        "{\"includePaths\": {\"Set\": \"%s/set lib\"}}"
            .formatted(project.directory().getFileName()));
    assertThat(main.codes()).isEmpty();
    project.configure("{\"includePaths\": 7}");
    assertThat(project.editor().messages().toString()).contains("malformed");
    assertThat(main.codes()).isEmpty();
    project.configure("{}");
    assertThat(main.codes()).containsExactly("E0102");
  }
}
