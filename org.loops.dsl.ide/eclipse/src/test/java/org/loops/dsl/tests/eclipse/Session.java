package org.loops.dsl.tests.eclipse;

import static java.util.concurrent.TimeUnit.MINUTES;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.eclipse.core.runtime.IConfigurationElement;
import org.eclipse.lsp4e.server.StreamConnectionProvider;
import org.eclipse.lsp4j.ClientCapabilities;
import org.eclipse.lsp4j.DidOpenTextDocumentParams;
import org.eclipse.lsp4j.InitializeParams;
import org.eclipse.lsp4j.InitializedParams;
import org.eclipse.lsp4j.PublishDiagnosticsParams;
import org.eclipse.lsp4j.TextDocumentItem;
import org.eclipse.lsp4j.jsonrpc.Launcher;
import org.eclipse.lsp4j.jsonrpc.json.MessageJsonHandler;
import org.eclipse.lsp4j.jsonrpc.services.JsonNotification;
import org.eclipse.lsp4j.jsonrpc.services.JsonRequest;
import org.eclipse.lsp4j.services.LanguageServer;

/** Does with a declared server what LSP4E does, for one open file. */
final class Session implements AutoCloseable {
  /** As LSP4E 0.19 sends them. */
  private static final Path CAPABILITIES = Path.of("src/test/resources/lsp4e-capabilities.json");

  private final BlockingQueue<List<String>> published = new LinkedBlockingQueue<>();
  private final StreamConnectionProvider connection;
  private final Launcher<LanguageServer> launcher;

  Session(IConfigurationElement declaration, Path file) throws Exception {
    connection = (StreamConnectionProvider) declaration.createExecutableExtension("class");
    connection.start();
    launcher =
        new Launcher.Builder<LanguageServer>()
            .setLocalService(this)
            .setRemoteInterface(LanguageServer.class)
            .setInput(connection.getInputStream())
            .setOutput(connection.getOutputStream())
            .wrapMessages(
                consumer ->
                    message -> {
                      consumer.consume(message);
                      connection.handleMessage(message, server(), null);
                    })
            .create();
    var unused = launcher.startListening();
    InitializeParams params = new InitializeParams();
    params.setCapabilities(
        new MessageJsonHandler(Map.of())
            .getGson()
            .fromJson(Files.readString(CAPABILITIES), ClientCapabilities.class));
    server().initialize(params).get(1, MINUTES);
    server().initialized(new InitializedParams());
    TextDocumentItem item =
        new TextDocumentItem(file.toUri().toString(), "jasmin", 1, Files.readString(file));
    server().getTextDocumentService().didOpen(new DidOpenTextDocumentParams(item));
  }

  LanguageServer server() {
    return launcher.getRemoteProxy();
  }

  @JsonNotification("textDocument/publishDiagnostics")
  public void publish(PublishDiagnosticsParams params) {
    published.add(params.getDiagnostics().stream().map(each -> each.getCode().getLeft()).toList());
  }

  @JsonRequest("workspace/codeLens/refresh")
  public CompletableFuture<Void> refresh() {
    return CompletableFuture.completedFuture(null);
  }

  /** Waits until the file's diagnostics have just these codes. */
  void await(String... codes) throws InterruptedException {
    List<String> last = null;
    while (!List.of(codes).equals(last)) {
      List<String> next = published.poll(1, MINUTES);
      if (next == null) {
        throw new AssertionError("expected " + List.of(codes) + ", but last got " + last);
      }
      last = next;
    }
  }

  @Override
  public void close() {
    connection.stop();
  }
}
