package org.loops.dsl.tests.lsp;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.eclipse.lsp4j.ClientCapabilities;
import org.eclipse.lsp4j.Diagnostic;
import org.eclipse.lsp4j.InitializeParams;
import org.eclipse.lsp4j.InitializedParams;
import org.eclipse.lsp4j.MessageActionItem;
import org.eclipse.lsp4j.MessageParams;
import org.eclipse.lsp4j.PublishDiagnosticsParams;
import org.eclipse.lsp4j.ServerCapabilities;
import org.eclipse.lsp4j.ShowMessageRequestParams;
import org.eclipse.lsp4j.TextDocumentIdentifier;
import org.eclipse.lsp4j.WorkspaceFolder;
import org.eclipse.lsp4j.jsonrpc.Launcher;
import org.eclipse.lsp4j.jsonrpc.ResponseErrorException;
import org.eclipse.lsp4j.jsonrpc.json.MessageJsonHandler;
import org.eclipse.lsp4j.jsonrpc.services.JsonRequest;
import org.eclipse.lsp4j.services.LanguageClient;
import org.eclipse.lsp4j.services.LanguageServer;
import org.loops.dsl.ide.lsp.views.Listing;

/** A client of one server process. */
final class Editor implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  /** The protocol with loopc's additions. */
  public interface Server extends LanguageServer {
    @JsonRequest("loopc/assembly")
    CompletableFuture<Listing> assembly(TextDocumentIdentifier document);

    @JsonRequest("loopc/lowered")
    CompletableFuture<Listing> lowered(TextDocumentIdentifier document);
  }

  private final Process process;
  private final Server server;
  private final ServerCapabilities offered;
  private final Map<Path, PublishDiagnosticsParams> published = new HashMap<>();
  private final List<String> messages = new ArrayList<>();
  private final List<Buffer> buffers = new CopyOnWriteArrayList<>();
  private int refreshes;
  private int lastVersion;

  Editor(ProcessBuilder command, Path root, ClientCapabilities capabilities) throws IOException {
    process = command.start();
    Launcher<Server> launcher =
        Launcher.createLauncher(
            new Client(), Server.class, process.getInputStream(), process.getOutputStream());
    var unused = launcher.startListening();
    server = launcher.getRemoteProxy();
    InitializeParams params = new InitializeParams();
    params.setCapabilities(capabilities);
    params.setWorkspaceFolders(List.of(new WorkspaceFolder(root.toUri().toString(), "root")));
    offered = get(server.initialize(params)).getCapabilities();
    server.initialized(new InitializedParams());
  }

  /** Asks to be told when the hints change, which is when the back end has finished. */
  static ClientCapabilities modern() {
    return capabilities(
        """
        {"workspace": {"inlayHint": {"refreshSupport": true},
                       "symbol": {"symbolKind": {"valueSet": []}}},
         "textDocument": {
           "hover": {"contentFormat": ["markdown"]},
           "completion": {"completionItem": {"snippetSupport": true},
                          "completionItemKind": {"valueSet": []}},
           "signatureHelp": {"signatureInformation": {"parameterInformation": {"labelOffsetSupport": true}}},
           "documentSymbol": {"hierarchicalDocumentSymbolSupport": true, "symbolKind": {"valueSet": []}},
           "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}},
           "rename": {"prepareSupport": true},
           "publishDiagnostics": {"relatedInformation": true}}}
        """);
  }

  static ClientCapabilities capabilities(String json) {
    return new MessageJsonHandler(Map.of()).getGson().fromJson(json, ClientCapabilities.class);
  }

  Server server() {
    return server;
  }

  ServerCapabilities offered() {
    return offered;
  }

  Process process() {
    return process;
  }

  List<Buffer> buffers() {
    return buffers;
  }

  int nextVersion() {
    return ++lastVersion;
  }

  /** Does not wait for the diagnostics. */
  Buffer open(Path file, String text) {
    Buffer buffer = new Buffer(this, file, text);
    buffers.add(buffer);
    return buffer;
  }

  /** Makes a change, and waits until every open file has all the diagnostics of its last text. */
  synchronized void settle(Runnable change) {
    int before = refreshes;
    change.run();
    await(() -> refreshes > before);
  }

  synchronized List<Diagnostic> diagnostics(Path file) {
    return published.containsKey(file) ? published.get(file).getDiagnostics() : List.of();
  }

  synchronized List<String> messages() {
    return List.copyOf(messages);
  }

  /** The condition is tested whenever the server has said something. */
  synchronized void await(BooleanSupplier condition) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!condition.getAsBoolean()) {
      long left = deadline - System.nanoTime();
      if (left <= 0 || !process.isAlive()) {
        throw new AssertionError("the server does not answer; it has said " + messages);
      }
      try {
        wait(1000);
      } catch (InterruptedException interrupted) {
        throw new AssertionError(interrupted);
      }
    }
  }

  /** An error in the response is thrown as a {@link ResponseErrorException}. */
  static <T> T get(CompletableFuture<T> response) {
    try {
      return response.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    } catch (ExecutionException failure) {
      throw failure.getCause() instanceof RuntimeException cause
          ? cause
          : new IllegalStateException(failure);
    } catch (InterruptedException | TimeoutException silence) {
      throw new AssertionError(silence);
    }
  }

  static Path pathOf(String uri) {
    return Path.of(URI.create(uri));
  }

  @Override
  public void close() {
    try {
      get(server.shutdown());
      server.exit();
      get(process.onExit());
    } finally {
      process.destroy();
    }
  }

  private synchronized void hear(Runnable news) {
    news.run();
    notifyAll();
  }

  private boolean isCurrent(Buffer buffer) {
    return published.containsKey(buffer.path())
        && Objects.equals(published.get(buffer.path()).getVersion(), buffer.version());
  }

  private final class Client implements LanguageClient {
    @Override
    public void publishDiagnostics(PublishDiagnosticsParams params) {
      hear(() -> published.put(pathOf(params.getUri()), params));
    }

    @Override
    public CompletableFuture<Void> refreshInlayHints() {
      hear(() -> refreshes += buffers.stream().allMatch(Editor.this::isCurrent) ? 1 : 0);
      return CompletableFuture.completedFuture(null);
    }

    @Override
    public void showMessage(MessageParams params) {
      hear(() -> messages.add(params.getMessage()));
    }

    @Override
    public void logMessage(MessageParams params) {
      showMessage(params);
    }

    @Override
    public CompletableFuture<MessageActionItem> showMessageRequest(
        ShowMessageRequestParams params) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void telemetryEvent(Object event) {
      throw new UnsupportedOperationException();
    }
  }
}
