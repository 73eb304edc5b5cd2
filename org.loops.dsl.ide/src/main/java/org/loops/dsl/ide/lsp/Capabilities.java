package org.loops.dsl.ide.lsp;

import java.util.List;
import org.eclipse.lsp4j.CodeActionKind;
import org.eclipse.lsp4j.CodeActionOptions;
import org.eclipse.lsp4j.CodeLensOptions;
import org.eclipse.lsp4j.CompletionOptions;
import org.eclipse.lsp4j.ExecuteCommandOptions;
import org.eclipse.lsp4j.RenameOptions;
import org.eclipse.lsp4j.SemanticTokensWithRegistrationOptions;
import org.eclipse.lsp4j.ServerCapabilities;
import org.eclipse.lsp4j.SignatureHelpOptions;
import org.eclipse.lsp4j.TextDocumentSyncKind;
import org.eclipse.lsp4j.TextDocumentSyncOptions;
import org.eclipse.lsp4j.WorkspaceFoldersOptions;
import org.eclipse.lsp4j.WorkspaceServerCapabilities;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.loops.dsl.ide.lsp.protocol.ClientFeatures;
import org.loops.dsl.ide.lsp.protocol.ClientFeatures.Feature;
import org.loops.dsl.ide.lsp.protocol.Commands;
import org.loops.dsl.ide.lsp.views.Highlighting;

/** What the server says that it can do. */
final class Capabilities {
  private Capabilities() {}

  static ServerCapabilities offeredTo(ClientFeatures client) {
    TextDocumentSyncOptions sync = new TextDocumentSyncOptions();
    sync.setOpenClose(true);
    sync.setChange(TextDocumentSyncKind.Incremental);
    sync.setSave(true);
    WorkspaceFoldersOptions folders = new WorkspaceFoldersOptions();
    folders.setSupported(true);
    folders.setChangeNotifications(true);

    ServerCapabilities all = new ServerCapabilities();
    all.setTextDocumentSync(sync);
    all.setWorkspace(new WorkspaceServerCapabilities(folders));
    all.setDefinitionProvider(true);
    all.setReferencesProvider(true);
    all.setDocumentHighlightProvider(true);
    all.setRenameProvider(
        client.has(Feature.PREPARES_RENAME)
            ? Either.forRight(new RenameOptions(true))
            : Either.forLeft(true));
    all.setDocumentSymbolProvider(true);
    all.setWorkspaceSymbolProvider(true);
    all.setFoldingRangeProvider(true);
    all.setSemanticTokensProvider(
        new SemanticTokensWithRegistrationOptions(Highlighting.legend(), true));
    all.setSignatureHelpProvider(new SignatureHelpOptions(List.of("(", ",")));
    all.setCompletionProvider(new CompletionOptions(false, List.of("#", ":", "[", "\"", "/")));
    all.setHoverProvider(true);
    all.setInlayHintProvider(true);
    all.setCodeLensProvider(new CodeLensOptions(false));
    List<String> kinds = List.of(CodeActionKind.QuickFix, CodeActionKind.RefactorRewrite);
    all.setCodeActionProvider(
        client.has(Feature.ACTION_LITERALS)
            ? Either.forRight(new CodeActionOptions(kinds))
            : Either.forLeft(true));
    all.setExecuteCommandProvider(
        new ExecuteCommandOptions(
            List.of(Commands.APPLY_EDIT, Commands.SET_INCLUDE_PATH, Commands.RUN_TEST)));
    all.setDocumentFormattingProvider(true);
    return all;
  }
}
