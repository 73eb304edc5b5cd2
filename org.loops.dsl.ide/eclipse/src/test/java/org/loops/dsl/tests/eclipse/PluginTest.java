package org.loops.dsl.tests.eclipse;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;

import com.google.gson.JsonPrimitive;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.eclipse.core.runtime.IConfigurationElement;
import org.eclipse.core.runtime.Platform;
import org.eclipse.core.runtime.preferences.DefaultScope;
import org.eclipse.core.runtime.preferences.InstanceScope;
import org.eclipse.debug.core.DebugPlugin;
import org.eclipse.debug.core.ILaunchConfigurationType;
import org.eclipse.lsp4e.server.StreamConnectionProvider;
import org.eclipse.lsp4j.ExecuteCommandParams;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.osgi.framework.Bundle;
import org.osgi.service.prefs.Preferences;

@ExtendWith(Equinox.class)
class PluginTest {
  private static final String PLUGIN = "org.loops.dsl.ide.eclipse";
  private static final String LSP4E = "org.eclipse.lsp4e";

  @Test
  void itResolvesAndTakesTheInterfaceFromLsp4e() throws Exception {
    Bundle plugin = Platform.getBundle(PLUGIN);
    assertThat(plugin.getEntry("org/eclipse/lsp4e/server/StreamConnectionProvider.class")).isNull();
    Class<?> connection = plugin.loadClass(declared("server").getAttribute("class"));
    assertThat(connection).isAssignableTo(StreamConnectionProvider.class);
    assertThat(plugin.loadClass(declared("page").getAttribute("class")))
        .isAssignableTo(plugin.loadClass("org.eclipse.ui.IWorkbenchPreferencePage"));
  }

  @Test
  void bothKindsOfFileGetTheEditorTheGrammarAndTheServer() {
    for (String file : List.of("kem.jazz", "poly.jinc")) {
      String type = Platform.getContentTypeManager().findContentTypeFor(file).getId();
      assertThat(declared("contentTypeMapping").getAttribute("contentType")).isEqualTo(type);
      for (String binding :
          List.of(
              "editorContentTypeBinding", "scopeNameContentTypeBinding", "languageConfiguration")) {
        assertThat(declared(binding).getAttribute("contentTypeId")).isEqualTo(type);
      }
    }
    assertThat(declared("contentTypeMapping").getAttribute("id"))
        .isEqualTo(declared("server").getAttribute("id"));
  }

  @Test
  void theGrammarAndTheConfigurationAreThoseOfVsCode() throws Exception {
    for (String element : List.of("grammar", "languageConfiguration")) {
      String path = declared(element).getAttribute("path");
      try (InputStream packed = Platform.getBundle(PLUGIN).getEntry(path).openStream()) {
        assertThat(new String(packed.readAllBytes(), UTF_8))
            .isEqualTo(Files.readString(Path.of("../vscode", path)));
      }
    }
  }

  @Test
  void theServerFollowsThePreferences(@TempDir Path directory) throws Exception {
    Path library = Files.createDirectory(directory.resolve("a library"));
    Files.writeString(library.resolve("size.jinc"), "param int SIZE = 4;");
    Path program =
        Files.writeString(
            directory.resolve("lookup.jazz"),
            """
            from Sizes require "size.jinc"
            #[ct="public * secret -> secret"]
            export fn lookup(reg ptr u64[SIZE] table, reg u64 i) -> reg u64 {
              reg u64 x = table[i];
              return x;
            }
            """);
    Preferences preferences = InstanceScope.INSTANCE.getNode(PLUGIN);
    preferences.put("checkSecrets", "off");
    preferences.put("compilerFlags", "-I \"Sizes=" + library + "\"");
    preferences.putBoolean("checkSafety", true);
    try (Session session = new Session(declared("server"), program)) {
      session.await("E1001");
      preferences.remove("checkSafety");
      session.await();
      preferences.put("checkSecrets", "all");
      session.await("E0802");
      preferences.remove("compilerFlags");
      session.await("E0102");
      preferences.put("includePaths", "\n Sizes = " + library + " \r\nOther=/");
      session.await("E0802");
      preferences.put("includePaths", "Other=/");
      session.await("E0102");

      List<Object> arguments =
          List.of(new JsonPrimitive("Sizes"), new JsonPrimitive(library.toString()));
      session
          .server()
          .getWorkspaceService()
          .executeCommand(new ExecuteCommandParams("loopc.setIncludePath", arguments))
          .get(1, MINUTES);
      session.await("E0802");
      assertThat(preferences.get("includePaths", "")).isEqualTo("Other=/\nSizes=" + library);
    }
  }

  @Test
  void inlineRenameIsTurnedOff() throws Exception {
    Preferences defaults = DefaultScope.INSTANCE.getNode(LSP4E);
    defaults.putBoolean("org.eclipse.lsp4e.inlineRename", true);
    startAndStop();
    assertThat(defaults.getBoolean("org.eclipse.lsp4e.inlineRename", true)).isFalse();
  }

  @Test
  void aSecondServerIsReported() throws Exception {
    ILaunchConfigurationType programs =
        DebugPlugin.getDefault().getLaunchManager().getLaunchConfigurationType("program");
    for (String launch : List.of("by hand", "clangd", "untied")) {
      programs.newInstance(null, launch).doSave();
    }
    Preferences lsp4e = InstanceScope.INSTANCE.getNode(LSP4E);
    lsp4e.put(
        "contentTypeToLSPLauch",
        "c:program/clangd/run,TYPE:program/by hand/run,TYPE:program/deleted/run"
            .replace("TYPE", declared("content-type").getAttribute("id")));
    List<String> log = new CopyOnWriteArrayList<>();
    Platform.addLogListener((status, plugin) -> log.add(status.getMessage()));
    startAndStop();
    lsp4e.clear();
    assertThat(log).hasSize(1);
    assertThat(log.get(0)).contains("`by hand`");
  }

  private static void startAndStop() throws Exception {
    var connection =
        (StreamConnectionProvider) declared("server").createExecutableExtension("class");
    connection.start();
    connection.stop();
  }

  /** The element of this name in plugin.xml, if it extends a point that exists. */
  private static IConfigurationElement declared(String name) {
    return Stream.of(Platform.getExtensionRegistry().getExtensionPoints())
        .flatMap(point -> Stream.of(point.getConfigurationElements()))
        .filter(each -> each.getContributor().getName().equals(PLUGIN))
        .filter(each -> each.getName().equals(name))
        .findFirst()
        .orElseThrow();
  }
}
