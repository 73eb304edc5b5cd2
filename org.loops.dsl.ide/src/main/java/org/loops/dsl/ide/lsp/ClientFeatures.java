package org.loops.dsl.ide.lsp;

import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.Optional;
import org.eclipse.lsp4j.ClientCapabilities;
import org.eclipse.lsp4j.CodeActionCapabilities;
import org.eclipse.lsp4j.CodeLensWorkspaceCapabilities;
import org.eclipse.lsp4j.CompletionCapabilities;
import org.eclipse.lsp4j.CompletionItemCapabilities;
import org.eclipse.lsp4j.CompletionItemKindCapabilities;
import org.eclipse.lsp4j.DocumentSymbolCapabilities;
import org.eclipse.lsp4j.HoverCapabilities;
import org.eclipse.lsp4j.InlayHintWorkspaceCapabilities;
import org.eclipse.lsp4j.MarkupKind;
import org.eclipse.lsp4j.ParameterInformationCapabilities;
import org.eclipse.lsp4j.PublishDiagnosticsCapabilities;
import org.eclipse.lsp4j.RenameCapabilities;
import org.eclipse.lsp4j.SemanticTokensWorkspaceCapabilities;
import org.eclipse.lsp4j.SignatureHelpCapabilities;
import org.eclipse.lsp4j.SignatureInformationCapabilities;
import org.eclipse.lsp4j.SymbolCapabilities;
import org.eclipse.lsp4j.SymbolKindCapabilities;
import org.eclipse.lsp4j.TextDocumentClientCapabilities;
import org.eclipse.lsp4j.WorkspaceClientCapabilities;

/**
 * What an editor has said that it can do, as far as the answers depend on it. One that lists the
 * kinds of symbols or completions that it knows must bear with any. The others know only the
 * protocol's first kinds.
 */
record ClientFeatures(Optional<ClientCapabilities> all) {
  static final ClientFeatures NONE = new ClientFeatures(Optional.empty());

  boolean snippets() {
    return text()
        .map(TextDocumentClientCapabilities::getCompletion)
        .map(CompletionCapabilities::getCompletionItem)
        .map(CompletionItemCapabilities::getSnippetSupport)
        .orElse(false);
  }

  boolean anyCompletionKind() {
    return text()
        .map(TextDocumentClientCapabilities::getCompletion)
        .map(CompletionCapabilities::getCompletionItemKind)
        .map(CompletionItemKindCapabilities::getValueSet)
        .isPresent();
  }

  boolean nestedSymbols() {
    return text()
        .map(TextDocumentClientCapabilities::getDocumentSymbol)
        .map(DocumentSymbolCapabilities::getHierarchicalDocumentSymbolSupport)
        .orElse(false);
  }

  boolean anyKindInOutline() {
    return text()
        .map(TextDocumentClientCapabilities::getDocumentSymbol)
        .map(DocumentSymbolCapabilities::getSymbolKind)
        .map(SymbolKindCapabilities::getValueSet)
        .isPresent();
  }

  boolean anyKindInSearch() {
    return workspace()
        .map(WorkspaceClientCapabilities::getSymbol)
        .map(SymbolCapabilities::getSymbolKind)
        .map(SymbolKindCapabilities::getValueSet)
        .isPresent();
  }

  /** The formats come in the order of preference. */
  boolean markdown() {
    return text()
        .map(TextDocumentClientCapabilities::getHover)
        .map(HoverCapabilities::getContentFormat)
        .map(formats -> formats.indexOf(MarkupKind.MARKDOWN) == 0)
        .orElse(false);
  }

  boolean parameterOffsets() {
    return text()
        .map(TextDocumentClientCapabilities::getSignatureHelp)
        .map(SignatureHelpCapabilities::getSignatureInformation)
        .map(SignatureInformationCapabilities::getParameterInformation)
        .map(ParameterInformationCapabilities::getLabelOffsetSupport)
        .orElse(false);
  }

  boolean relatedPlaces() {
    return text()
        .map(TextDocumentClientCapabilities::getPublishDiagnostics)
        .map(PublishDiagnosticsCapabilities::getRelatedInformation)
        .orElse(false);
  }

  boolean actionLiterals() {
    return text()
        .map(TextDocumentClientCapabilities::getCodeAction)
        .map(CodeActionCapabilities::getCodeActionLiteralSupport)
        .isPresent();
  }

  boolean preparesRename() {
    return text()
        .map(TextDocumentClientCapabilities::getRename)
        .map(RenameCapabilities::getPrepareSupport)
        .orElse(false);
  }

  boolean appliesEdits() {
    return workspace().map(WorkspaceClientCapabilities::getApplyEdit).orElse(false);
  }

  boolean refreshesTokens() {
    return workspace()
        .map(WorkspaceClientCapabilities::getSemanticTokens)
        .map(SemanticTokensWorkspaceCapabilities::getRefreshSupport)
        .orElse(false);
  }

  boolean refreshesHints() {
    return workspace()
        .map(WorkspaceClientCapabilities::getInlayHint)
        .map(InlayHintWorkspaceCapabilities::getRefreshSupport)
        .orElse(false);
  }

  boolean refreshesLenses() {
    return workspace()
        .map(WorkspaceClientCapabilities::getCodeLens)
        .map(CodeLensWorkspaceCapabilities::getRefreshSupport)
        .orElse(false);
  }

  /** Whether the editor asks the user if {@link Commands#SET_INCLUDE_PATH} names no directory. */
  boolean asksForDirectories() {
    return hasExperimental("asksForDirectories");
  }

  boolean showsListings() {
    return hasExperimental("showsListings");
  }

  private boolean hasExperimental(String capability) {
    return all.map(ClientCapabilities::getExperimental).orElse(null) instanceof JsonObject own
        && new JsonPrimitive(true).equals(own.get(capability));
  }

  private Optional<TextDocumentClientCapabilities> text() {
    return all.map(ClientCapabilities::getTextDocument);
  }

  private Optional<WorkspaceClientCapabilities> workspace() {
    return all.map(ClientCapabilities::getWorkspace);
  }
}
