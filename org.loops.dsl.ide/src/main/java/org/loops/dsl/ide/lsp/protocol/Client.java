package org.loops.dsl.ide.lsp.protocol;

import org.eclipse.lsp4j.jsonrpc.services.JsonNotification;
import org.eclipse.lsp4j.services.LanguageClient;

/** An editor, with loopc's addition to the protocol. */
public interface Client extends LanguageClient {
  /** Any listing of assembly or plain Jasmin may have changed. */
  @JsonNotification("loopc/listingsChanged")
  void listingsChanged();
}
