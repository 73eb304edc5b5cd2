package org.eclipse.lsp4e.server;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import org.eclipse.lsp4j.jsonrpc.messages.Message;
import org.eclipse.lsp4j.services.LanguageServer;

/**
 * What the plug-in implements of LSP4E's interface of this name. LSP4E is not on Maven Central, so
 * this stands in for it during the build, and is left out of the jar.
 */
public interface StreamConnectionProvider {
  void start() throws IOException;

  InputStream getInputStream();

  OutputStream getOutputStream();

  InputStream getErrorStream();

  /** Is told of each message, in either direction, once that has been delivered. */
  void handleMessage(Message message, LanguageServer server, URI root);

  void stop();
}
