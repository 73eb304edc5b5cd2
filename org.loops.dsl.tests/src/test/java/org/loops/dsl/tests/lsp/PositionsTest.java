package org.loops.dsl.tests.lsp;

import static com.google.common.truth.Truth.assertThat;
import static org.loops.dsl.tests.lsp.Editor.get;

import java.util.List;
import java.util.stream.Stream;
import org.eclipse.lsp4j.DefinitionParams;
import org.eclipse.lsp4j.DocumentFormattingParams;
import org.eclipse.lsp4j.FormattingOptions;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.PrepareRenameParams;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.ReferenceContext;
import org.eclipse.lsp4j.ReferenceParams;
import org.eclipse.lsp4j.RenameParams;
import org.eclipse.lsp4j.services.TextDocumentService;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Neither the kind of line end nor a byte order mark shifts a position, in any message. */
@ExtendWith(Project.Provider.class)
class PositionsTest {
  private static final String MARK = "\uFEFF";
  private static final String PROGRAM =
      """
      param int N = 8; u64 WRONG = NN;
      // a comment

      export fn sum(reg u64 p, reg u64 n) -> reg u64 {
        reg u64 i, total;
        total = N;
        i = 0;
        while (i < n) {
          total += [p + N * i];
          i += 1;
        }
        return total;
      }
      """;

  private static List<String> answers(Project project, Buffer buffer, String text) {
    project.editor().settle(() -> buffer.type(0, buffer.text().length(), text));
    TextDocumentService server = buffer.documents();
    Stream<Object> atCursors =
        Stream.of("int ^N", "int N^", "total ^+=", "tot^al +=", "^while")
            .flatMap(piece -> buffer.askEverything(buffer.at(piece)).stream());
    Position name = buffer.at("+ ^N");
    Stream<Object> others =
        Stream.of(
            buffer.diagnostics(),
            get(
                server.references(
                    new ReferenceParams(buffer.id(), name, new ReferenceContext(true)))),
            get(server.prepareRename(new PrepareRenameParams(buffer.id(), name))),
            get(server.rename(new RenameParams(buffer.id(), name, "M"))),
            get(project.editor().server().assembly(buffer.id())));
    return Stream.concat(atCursors, others).map(String::valueOf).toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"\r", "\r\n"})
  void otherLineEndsAreLikeLineFeeds(String end, Project project) {
    Buffer main = project.open("");
    List<String> expected = answers(project, main, PROGRAM);
    assertThat(answers(project, main, PROGRAM.replace("\n", end))).isEqualTo(expected);
    assertThat(answers(project, main, PROGRAM.replace(";\n", ";" + end))).isEqualTo(expected);
    main.replace("return total", "return totl");
    assertThat(Buffer.slice(main.text(), main.diagnostics().get(1).getRange())).isEqualTo("totl");
  }

  @Test
  void aMarkThatTheEditorSendsIsOneColumn(Project project) {
    Buffer main = project.open("");
    List<String> expected = answers(project, main, " " + PROGRAM);
    assertThat(answers(project, main, MARK + PROGRAM)).isEqualTo(expected);

    main.replace("NN", " N");
    var params = new DocumentFormattingParams(main.id(), new FormattingOptions(2, true));
    main.apply(get(main.documents().formatting(params)));
    assertThat(main.text()).startsWith(MARK + "param int N = 8;\nu64 WRONG = N;\n");
    assertThat(get(main.documents().formatting(params))).isEmpty();
  }

  @Test
  void aMarkOnDiskIsNoColumn(Project project) {
    project.write("n.jinc", MARK + "param int N = 1;");
    Buffer main = project.open("require \"n.jinc\" u64 G = N;");
    var found = get(main.documents().definition(new DefinitionParams(main.id(), main.at("N;"))));
    assertThat(found.getLeft().get(0).getRange())
        .isEqualTo(new Range(new Position(0, 10), new Position(0, 11)));
  }
}
