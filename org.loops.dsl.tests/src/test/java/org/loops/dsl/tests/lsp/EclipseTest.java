package org.loops.dsl.tests.lsp;

import static com.google.common.truth.Truth.assertThat;
import static org.loops.dsl.tests.lsp.Editor.get;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import org.eclipse.lsp4j.DocumentSymbolParams;
import org.junit.jupiter.api.Test;
import org.loops.dsl.tests.harness.ClassPathJar;
import org.loops.dsl.tests.harness.Tools;
import org.xml.sax.InputSource;

/** Does with the files that an Eclipse user imports what LSP4E does with them. */
class EclipseTest {
  private static final Path FILES = Tools.ROOT.resolve("org.loops.dsl.ide/eclipse");
  private static final Path BIN = Tools.ROOT.resolve("org.loops.dsl.ide/src/release/bin");

  @Test
  void theImportedCommandServesLsp4e() throws Exception {
    Properties preferences = new Properties();
    preferences.load(new StringReader(Tools.read(FILES.resolve("jasmin.epf"))));
    // contentType:launchType/launchName/mode
    List<String> tie =
        List.of(
            preferences
                .getProperty("/instance/org.eclipse.lsp4e/contentTypeToLSPLauch")
                .split("[:/]"));
    assertThat(preferences.getProperty("/instance/userDefined/userDefined")).isEqualTo(tie.get(0));
    assertThat(
            preferences.getProperty(
                "/instance/org.eclipse.core.runtime/content-types/"
                    + tie.get(0)
                    + "/file-extensions"))
        .isEqualTo("jazz,jinc");
    Path launch = FILES.resolve(tie.get(2) + ".launch");
    assertThat(select(launch, "/launchConfiguration/@type")).isEqualTo(tie.get(1));

    Path root = Tools.directory().resolve("eclipse workspace");
    String text = Samples.SUM.replace("total += [", "i += [");
    Path file = Tools.write(root.resolve("sum.jazz"), text);
    // As LSP4E 0.19 sends them.
    String capabilities = Tools.read(Tools.RESOURCES.resolve("lsp/lsp4e-capabilities.json"));
    Editor editor = new Editor(command(launch), root, Editor.capabilities(capabilities));
    try (editor) {
      Buffer buffer = editor.open(file, text);
      editor.await(() -> !buffer.diagnostics().isEmpty());
      assertThat(buffer.codes()).containsExactly("E0302");
      var outline = get(buffer.documents().documentSymbol(new DocumentSymbolParams(buffer.id())));
      assertThat(outline.stream().map(each -> each.getRight().getName()).toList())
          .containsExactly("sum");
    }
    assertThat(editor.process().exitValue()).isEqualTo(0);
  }

  /** The release's own script is what Eclipse finds on the path. It runs the classes under test. */
  private static ProcessBuilder command(Path launch) throws XPathExpressionException, IOException {
    String attribute = "//*[@key='org.eclipse.ui.externaltools.ATTR_%s']/@value";
    Matcher program =
        Pattern.compile("\\$\\{system_path:(.+)}")
            .matcher(select(launch, attribute.formatted("LOCATION")));
    assertThat(program.matches()).isTrue();
    List<String> words = new ArrayList<>(List.of(BIN.resolve(program.group(1)).toString()));
    words.addAll(List.of(select(launch, attribute.formatted("TOOL_ARGUMENTS")).split(" ")));
    ProcessBuilder command =
        new ProcessBuilder(words).redirectError(ProcessBuilder.Redirect.INHERIT);
    Path jar = ClassPathJar.write();
    command.environment().put("LOOPC_JAR", jar.toString());
    // No directory can be made below a file, so the script goes without a class-data archive.
    command.environment().put("LOOPC_CACHE", jar.resolve("none").toString());
    return command;
  }

  private static String select(Path xml, String path) throws XPathExpressionException {
    return XPathFactory.newInstance()
        .newXPath()
        .evaluate(path, new InputSource(xml.toUri().toString()));
  }
}
