package org.loops.dsl.ide.eclipse;

import com.google.gson.JsonElement;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.util.List;
import org.eclipse.core.runtime.FileLocator;
import org.eclipse.core.runtime.preferences.DefaultScope;
import org.eclipse.lsp4e.server.StreamConnectionProvider;
import org.eclipse.lsp4j.DidChangeConfigurationParams;
import org.eclipse.lsp4j.ExecuteCommandParams;
import org.eclipse.lsp4j.jsonrpc.messages.Message;
import org.eclipse.lsp4j.jsonrpc.messages.NotificationMessage;
import org.eclipse.lsp4j.jsonrpc.messages.RequestMessage;
import org.eclipse.lsp4j.services.LanguageServer;

/** One {@code loopc lsp} process, on the Java that runs Eclipse. */
public final class ServerConnection implements StreamConnectionProvider {
  static final String LSP4E = "org.eclipse.lsp4e";

  private final Settings settings = new Settings();
  private volatile Process process;

  @Override
  public void start() throws IOException {
    renameInDialog();
    OtherServers.warn();
    ProcessBuilder command =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "@" + unpacked("/jvm.options"),
            "-jar",
            unpacked("/loopc.jar"),
            "lsp");
    // Java reads file names in the locale's encoding, which under "C" has no accents.
    command.environment().put("LC_ALL", "C.UTF-8");
    process = command.start();
  }

  /**
   * LSP4E's inline rename garbles the text if the server refuses the name, or takes over a second.
   * A default is not saved, so this lasts only until Eclipse exits.
   */
  private static void renameInDialog() {
    DefaultScope.INSTANCE.getNode(LSP4E).putBoolean("org.eclipse.lsp4e.inlineRename", false);
  }

  private static String unpacked(String resource) throws IOException {
    URL file = FileLocator.toFileURL(ServerConnection.class.getResource(resource));
    // Eclipse's file URLs have no escapes.
    return new File(file.getPath()).getPath();
  }

  @Override
  public InputStream getInputStream() {
    return process.getInputStream();
  }

  @Override
  public OutputStream getOutputStream() {
    return process.getOutputStream();
  }

  @Override
  public InputStream getErrorStream() {
    return process.getErrorStream();
  }

  @Override
  public void handleMessage(Message message, LanguageServer server, URI root) {
    if (message instanceof NotificationMessage notice && notice.getMethod().equals("initialized")) {
      settings.follow(
          json ->
              server
                  .getWorkspaceService()
                  .didChangeConfiguration(new DidChangeConfigurationParams(json)));
    } else if (message instanceof RequestMessage request
        && request.getParams() instanceof ExecuteCommandParams order
        && order.getCommand().equals("loopc.setIncludePath")) {
      // The server would forget the path of this quick fix when it stops.
      List<String> words =
          order.getArguments().stream().map(word -> ((JsonElement) word).getAsString()).toList();
      settings.saveIncludePath(words.get(0), words.get(1));
    }
  }

  @Override
  public void stop() {
    settings.unfollow();
    if (process != null) {
      process.destroy();
    }
  }
}
