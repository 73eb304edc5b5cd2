package org.loops.dsl.tests.lsp;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.loops.dsl.tests.lsp.Editor.get;

import java.nio.file.Path;
import java.util.List;
import org.eclipse.lsp4j.DefinitionParams;
import org.eclipse.lsp4j.DocumentHighlightParams;
import org.eclipse.lsp4j.DocumentSymbol;
import org.eclipse.lsp4j.DocumentSymbolParams;
import org.eclipse.lsp4j.FoldingRangeRequestParams;
import org.eclipse.lsp4j.PrepareRenameParams;
import org.eclipse.lsp4j.ReferenceContext;
import org.eclipse.lsp4j.ReferenceParams;
import org.eclipse.lsp4j.WorkspaceSymbolParams;
import org.eclipse.lsp4j.jsonrpc.ResponseErrorException;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(Project.Provider.class)
class NavigationTest {
  private static final String SHARED =
      """
      // Both namespaces
      // read this file.
      fn scale(reg u64 x) -> reg u64 {
        x *= N;
        return x;
      }
      """;
  private static final String MAIN =
      """
      namespace Small {
        param int N = 2;
        require "lib dir/shared.jinc"
      }
      namespace Large {
        param int N = 200;
        require "lib dir/shared.jinc"
      }
      param int LIMIT = 5;
      u64 table = 9;
      export fn entry(reg u64 x) -> reg u64 {
        reg u64 y;
        y = Small::scale(x);
        if y < LIMIT {
          reg u64 z = table;
          y += z;
        }
        y = Large::scale(y);
        return y;
      }
      """;

  private final Project project;
  private final Path shared;
  private final Buffer main;

  NavigationTest(Project project) {
    this.project = project;
    shared = project.write("lib dir/shared.jinc", SHARED);
    project.write(
        "other.jazz",
        "param int N = 3;\nrequire \"lib dir/shared.jinc\"\nexport fn other(reg u64 x) -> reg u64 { x = scale(x); return x; }\n");
    main = project.open(MAIN);
  }

  @AfterEach
  void closeFiles() {
    project.close();
  }

  @Test
  void definitions() {
    assertThat(definitions(main, "Small::sc^ale")).containsExactly("lib dir/shared.jinc:3 scale");
    assertThat(definitions(main, "La^rge::")).containsExactly("main.jazz:5 Large");
    assertThat(definitions(main, "+= z^")).containsExactly("main.jazz:15 z");
    assertThat(definitions(main, "lib ^dir")).containsExactly("lib dir/shared.jinc:1 ");
    assertThat(definitions(project.open("lib dir/shared.jinc", SHARED), "*= ^N"))
        .containsExactly("main.jazz:2 N", "main.jazz:6 N");
  }

  @Test
  void referencesReachProgramsThatAreNotOpen() {
    var params =
        new ReferenceParams(main.id(), main.at("Small::^scale"), new ReferenceContext(false));
    assertThat(get(main.documents().references(params)).stream().map(project::describe).toList())
        .containsExactly("main.jazz:13 scale", "main.jazz:18 scale", "other.jazz:3 scale");
  }

  @Test
  void highlightsTellWritesFromReads() {
    var found =
        get(
            main.documents()
                .documentHighlight(new DocumentHighlightParams(main.id(), main.at("if ^y"))));
    assertThat(
            found.stream()
                .map(each -> (each.getRange().getStart().getLine() + 1) + " " + each.getKind())
                .toList())
        .containsExactly(
            "12 Text", "13 Write", "14 Read", "16 Write", "18 Write", "18 Read", "19 Read");
  }

  @Test
  void renamingCrossesRequireAndNamespaces() {
    String before = project.compile(main).assembly();
    project.apply(main.rename("Large::^scale", "times"));
    project.apply(main.rename("^Small::", "Tiny"));
    project.apply(main.rename("^N = 2", "FACTOR"));
    project.apply(main.rename("u64 ^y", "in"));

    assertThat(main.text()).contains("in = Tiny::times(x);");
    assertThat(main.text()).contains("param int FACTOR = 200;");
    assertThat(project.text(shared)).contains("x *= FACTOR;");
    assertThat(project.text(project.directory().resolve("other.jazz")))
        .matches("(?s)param int FACTOR.*x = times\\(x\\).*");
    assertThat(project.compile(main).assembly())
        .isEqualTo(before.replace("scale", "times").replace("Small", "Tiny"));
  }

  @ParameterizedTest
  @CsvSource({
    "u64 ^y, x, declared already",
    "int ^LIMIT, table, declared already",
    "^Small::, Large, declared already",
    "Small::^scale, other, declared already",
    "u64 ^z, y, would change its meaning",
    "u64 ^y, LIMIT, would change its meaning",
    "u64 ^y, while, cannot be a name",
    "u64 ^y, u64, cannot be a name",
    "u64 ^y, a b, cannot be a name",
    "^return, r, no declared name"
  })
  void renamingRefuses(String place, String name, String reason) {
    assertThat(assertThrows(ResponseErrorException.class, () -> main.rename(place, name)))
        .hasMessageThat()
        .contains(reason);
  }

  @Test
  void renamingRefusesWhileAUseMayBeHidden() {
    main.replace("y += z;", "y += z +;");
    assertThat(assertThrows(ResponseErrorException.class, () -> main.rename("u64 ^z", "w")))
        .hasMessageThat()
        .contains("syntax errors in main.jazz");
  }

  @Test
  void renamingStartsFromOnePartOfAQualifiedName() {
    var range =
        get(
            main.documents()
                .prepareRename(new PrepareRenameParams(main.id(), main.at("Small::s^cale"))));
    assertThat(Buffer.slice(MAIN, range.getFirst())).isEqualTo("scale");
  }

  @Test
  void theOutlineNestsNamespaces() {
    List<DocumentSymbol> outline =
        get(main.documents().documentSymbol(new DocumentSymbolParams(main.id()))).stream()
            .map(Either::getRight)
            .toList();
    assertThat(outline.stream().map(each -> each.getKind() + " " + each.getName()).toList())
        .containsExactly(
            "Namespace Small",
            "Namespace Large",
            "Constant LIMIT",
            "Variable table",
            "Function entry")
        .inOrder();
    assertThat(outline.get(1).getChildren().get(0).getDetail()).isEqualTo("200");
  }

  @Test
  void workspaceSymbolsComeFromClosedAndUnsavedFiles() {
    project.write("closed.jinc", "namespace Zoo { fn zebra_stripes() { } }\n");
    project.open("second.jazz", "").replace("", "param int ZEBRA_SIZE = 1;");
    var found =
        get(project
                .editor()
                .server()
                .getWorkspaceService()
                .symbol(new WorkspaceSymbolParams("zebs")))
            .getRight();
    assertThat(
            found.stream()
                .map(
                    each ->
                        each.getContainerName()
                            + " "
                            + project.describe(each.getLocation().getLeft()))
                .toList())
        .containsExactly(" second.jazz:1 ZEBRA_SIZE", "Zoo closed.jinc:1 zebra_stripes");
  }

  @Test
  void blocksAndCommentsFold() {
    Buffer buffer = project.open("lib dir/shared.jinc", SHARED + "/* a /* b */\n*/\n");
    var folds = get(buffer.documents().foldingRange(new FoldingRangeRequestParams(buffer.id())));
    assertThat(
            folds.stream()
                .map(each -> each.getStartLine() + "-" + each.getEndLine() + " " + each.getKind())
                .toList())
        .containsExactly("0-1 comment", "2-4 null", "6-7 comment");
  }

  @Test
  void semanticTokensSayWhatANameIsAndWhereItLives() {
    Buffer buffer =
        project.open(
            "t.jazz",
            "param int N = 1;\nfn f(reg u64 a) {\n  stack u64 s = N; a = #BSWAP(a);\n}\n");
    assertThat(buffer.tokens())
        .containsExactly(
            "N variable [declaration, readonly]",
            "f function [declaration]",
            "a parameter [declaration, register]",
            "s variable [declaration, stack]",
            "N variable [readonly]",
            "a parameter [register]",
            "BSWAP macro []",
            "a parameter [register]")
        .inOrder();
  }

  private List<String> definitions(Buffer buffer, String place) {
    return get(buffer.documents().definition(new DefinitionParams(buffer.id(), buffer.at(place))))
        .getLeft()
        .stream()
        .map(project::describe)
        .toList();
  }
}
