package org.loops.dsl.tests.lsp;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;
import static org.loops.dsl.tests.lsp.Editor.get;

import java.nio.file.Path;
import java.util.List;
import org.eclipse.lsp4j.CodeAction;
import org.eclipse.lsp4j.CodeActionContext;
import org.eclipse.lsp4j.CodeActionParams;
import org.eclipse.lsp4j.Command;
import org.eclipse.lsp4j.Diagnostic;
import org.eclipse.lsp4j.ExecuteCommandParams;
import org.eclipse.lsp4j.InlayHintParams;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A {@code require} that fails in another file leaves one mark in the file that is open. */
@ExtendWith(Project.Provider.class)
class MissingFilesTest {
  private static final String MAIN =
      "export fn f(reg u64 x) -> reg u64 { x = noise(x); return x; }\n";
  private static final String NOISE =
      "fn noise(reg u64 x) -> reg u64 { x = A::permute(x); return x; }\n";
  private static final String HASH =
      """
      from Sponge require "ref/rounds.jinc"
      namespace A { from Sponge require "ref/permute.jinc" }
      """;

  @AfterEach
  void reset(Project project) {
    project.configure("{}");
  }

  private static String marked(Buffer buffer) {
    return Buffer.slice(buffer.text(), getOnlyElement(buffer.diagnostics()).getRange());
  }

  private static List<CodeAction> fixes(Buffer buffer) {
    Diagnostic mark = getOnlyElement(buffer.diagnostics());
    var params =
        new CodeActionParams(buffer.id(), mark.getRange(), new CodeActionContext(List.of(mark)));
    return get(buffer.documents().codeAction(params)).stream()
        .map(each -> each.getRight())
        .toList();
  }

  @Test
  void anUnknownLibraryIsMarkedOnceAndAFixSetsItsPath(Project project) {
    project.write("vendor/src/ref/rounds.jinc", "");
    project.write(
        "vendor/src/ref/permute.jinc", "fn permute(reg u64 x) -> reg u64 { x += 1; return x; }");
    project.write("vendor/partial/ref/rounds.jinc", "");
    project.write("main.jazz", "require \"poly.jinc\"\n" + MAIN);
    Path hash = project.write("hash.jinc", HASH);
    Buffer poly = project.open("poly.jinc", "// Noise.\nrequire \"hash.jinc\"\n" + NOISE);

    assertThat(marked(poly)).isEqualTo("\"hash.jinc\"");
    assertThat(project.editor().diagnostics(hash)).isEmpty();
    Diagnostic mark = poly.diagnostics().get(0);
    assertThat(mark.getMessage().getLeft()).contains("`Sponge` in `loopc.includePaths`");
    assertThat(project.describe(mark.getRelatedInformation().get(0).getLocation()))
        .isEqualTo("hash.jinc:1 Sponge");

    project.configure("{\"includePaths\": {\"Sponge\": \".\"}}");
    assertThat(poly.diagnostics().get(0).getMessage().getLeft()).startsWith("cannot read");
    CodeAction fix = getOnlyElement(fixes(poly));
    assertThat(fix.getDiagnostics()).isEqualTo(poly.diagnostics());
    Command command = fix.getCommand();
    var order = new ExecuteCommandParams(command.getCommand(), command.getArguments());
    project
        .editor()
        .settle(
            () -> {
              var unused = project.editor().server().getWorkspaceService().executeCommand(order);
            });
    assertThat(poly.diagnostics()).isEmpty();
    assertThat(get(poly.documents().inlayHint(new InlayHintParams(poly.id(), poly.whole()))))
        .isNotEmpty();
  }

  @Test
  void aCheckoutBesideTheWorkspaceIsOfferedFirst(Project project) {
    Path library = project.write("../../formosa-beside/src/b.jinc", "").getParent();
    project.write("namesake/b.jinc", "");
    Buffer main = project.open("from Beside require \"b.jinc\"\nfrom Beside require \"b.jinc\"\n");
    assertThat(marked(main)).isEqualTo("Beside");
    assertThat(fixes(main).get(0).getTitle()).endsWith(library.toString());
  }

  @Test
  void aFileThatDoesNotLeadToTheLibraryIsMarkedOnItsFirstLine(Project project) {
    project.write("main.jazz", HASH + "require \"poly.jinc\"\n" + MAIN);
    assertThat(marked(project.open("poly.jinc", "// Noise.\n" + NOISE))).isEqualTo("// Noise.");
  }

  @Test
  void aPlainFileIsMarkedAtTheRequireThatLeadsToIt(Project project) {
    project.write("sound.jinc", "");
    Path middle = project.write("middle.jinc", "require \"absent.jinc\"\n");
    Buffer main = project.open("require \"sound.jinc\" \"middle.jinc\"\n");
    assertThat(marked(main)).isEqualTo("\"middle.jinc\"");
    assertThat(project.editor().diagnostics(middle)).hasSize(1);
    assertThat(fixes(main)).isEmpty();
  }
}
