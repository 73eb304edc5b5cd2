package org.loops.dsl.tests.lsp;

import static com.google.common.truth.Truth.assertThat;
import static org.loops.dsl.tests.lsp.Editor.get;

import java.util.List;
import org.eclipse.lsp4j.TextDocumentIdentifier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(Project.Provider.class)
class SettingsTest {
  /** Gives what the server has said to the settings. */
  private static List<String> configure(Project project, String section) {
    int before = project.editor().messages().size();
    project.configure(section.replace('\'', '"'));
    // With no file open, only an answer shows that the server has got this far.
    get(project.editor().server().lowered(new TextDocumentIdentifier("untitled:none")));
    return project.editor().messages().stream().skip(before).toList();
  }

  private static String assembly(Project project, Buffer buffer) {
    return get(project.editor().server().assembly(buffer.id())).text();
  }

  @AfterEach
  void reset(Project project) {
    project.configure("{}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "{'compilerFlags': ['-I Keccak=..']} | loopc.compilerFlags | [\"-I\", \"Keccak=..\"]",
        "{'compilerFlags': ['--intel']} | loopc.compilerFlags | did you mean -intel?",
        "{'compilerFlags': ['--help']} | loopc.compilerFlags | --help",
        "{'compilerFlags': ['a.jazz']} | loopc.compilerFlags | `a.jazz` is not an option",
        "{'compilerFlags': ['']} | loopc.compilerFlags | `` is not an option",
        "{'compilerFlags': ['-I']} | loopc.compilerFlags | -I",
        "{'compilerFlags': ['-I', 'Keccak']} | loopc.compilerFlags | NAME=DIR",
        "{'compilerFlags': ['-system', 'plan9']} | loopc.compilerFlags | plan9",
        "{'compilerFlags': ['-march=i386']} | loopc.compilerFlags | the levels are",
        "{'compilerFlags': '-intel'} | loopc.compilerFlags | a list of strings",
        "{'compilerFlags': ['-wea', null]} | loopc.compilerFlags | a list of strings",
        "{'includePaths': ['A=a']} | loopc.includePaths | an object",
        "{'includePaths': {'A': 7}} | loopc.includePaths.A | a string",
        "{'includePaths': {'A': 'a\\u0000'}} | loopc.includePaths.A | a path",
        "{'includePaths': {'A': 'absent'}} | loopc.includePaths.A | names no directory",
        "{'checkSafety': 'yes'} | loopc.checkSafety | true or false",
        "{'inlayHints': false} | loopc.inlayHints | an object",
        "{'inlayHints': {'registers': 'no'}} | loopc.inlayHints.registers | true or false",
        "{'inlayHints': {'regs': false}} | loopc.inlayHints.regs | no setting",
        "{'checkSecrets': true} | loopc.checkSecrets | \"annotated\", \"all\" or \"off\"",
        "{'includePath': {}} | loopc.includePath | no setting",
        "7 | loopc | an object"
      })
  void aBadSettingNamesItselfOnce(String section, String name, String reason, Project project) {
    List<String> said = configure(project, section);
    assertThat(said).hasSize(1);
    assertThat(said.get(0)).contains("setting " + name);
    assertThat(said.get(0)).contains(reason);
    assertThat(configure(project, section)).isEmpty();
    assertThat(project.open("u64 G = N;").codes()).containsExactly("E0201");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'includePaths': {'Lib': '${workspaceFolder}/TEST/lib'}}",
        "{'includePaths': {'Lib': '${workspaceFolder:my workspace}/TEST/lib'}}",
        "{'compilerFlags': ['-I', 'Lib=${workspaceFolder}/TEST/lib']}"
      })
  void theWorkspaceFolderIsExpanded(String section, Project project) {
    project.write("lib/a.jinc", "");

    assertThat(
            configure(
                project, section.replace("TEST", project.directory().getFileName().toString())))
        .isEmpty();
    assertThat(project.open("from Lib require \"a.jinc\"").diagnostics()).isEmpty();
  }

  @Test
  void theLevelAndTheParamsApply(Project project) {
    Buffer main =
        project.open(
            """
            param int N = 1;
            export fn f(reg u64 p n) -> reg u64 {
              reg u64 i, total;
              total = N;
              for i = 0 to n { total += [p + 8 * i]; }
              ?{}, total = #POPCNT(total);
              return total;
            }
            """);
    assertThat(main.actions("for i")).hasSize(1);

    configure(project, "{'compilerFlags': ['-march=x86-64']}");
    assertThat(main.codes()).containsExactly("E0508");

    configure(project, "{'compilerFlags': ['-march=x86-64-v2', '-DN=77']}");
    assertThat(main.diagnostics()).isEmpty();
    assertThat(main.actions("for i")).isEmpty();
    assertThat(get(project.editor().server().assembly(main.id())).toString()).contains("$77");
  }

  @Test
  void aSliceThatNamesNoFunctionIsMarked(Project project) {
    Buffer main = project.open(Samples.SUM);

    configure(project, "{'compilerFlags': ['-slice', 'summ']}");
    String message = "-slice: there is no function `summ` in main.jazz";
    assertThat(main.diagnostics().get(0).getMessage().getLeft()).startsWith(message);
    assertThat(get(project.editor().server().assembly(main.id())).notices())
        .containsExactly(message);

    configure(project, "{'compilerFlags': ['-slice', 'sum']}");
    assertThat(main.diagnostics()).isEmpty();
    main.replace("return total", "return totl");
    assertThat(main.codes()).containsExactly("E0201");
  }

  @Test
  void aBadSettingKeepsItsValueAndTheOthersTakeEffect(Project project) {
    Buffer main = project.open(Samples.SUM);
    assertThat(configure(project, "{'compilerFlags': ['-intel'], 'includePaths': 7}")).hasSize(1);
    assertThat(assembly(project, main)).contains(".intel_syntax");
    assertThat(configure(project, "{'compilerFlags': ['-ATT', '-?']}")).hasSize(1);
    assertThat(assembly(project, main)).contains(".intel_syntax");
    assertThat(configure(project, "{'compilerFlags': null, 'includePaths': []}")).isEmpty();
    assertThat(assembly(project, main)).doesNotContain(".intel_syntax");
  }
}
