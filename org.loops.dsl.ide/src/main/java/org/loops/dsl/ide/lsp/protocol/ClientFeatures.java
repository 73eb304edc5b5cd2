package org.loops.dsl.ide.lsp.protocol;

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
 * What an editor has said that it can do, as far as the answers depend on it. An editor that lists
 * the kinds of symbols or completions that it knows must tolerate unknown ones. Any other knows
 * only those of the protocol's first version.
 */
public record ClientFeatures(Optional<ClientCapabilities> all) {
  public static final ClientFeatures NONE = new ClientFeatures(Optional.empty());

  public boolean snippets() {
    return text()
        .map(TextDocumentClientCapabilities::getCompletion)
        .map(CompletionCapabilities::getCompletionItem)
        .map(CompletionItemCapabilities::getSnippetSupport)
        .orElse(false);
  }

  public boolean anyCompletionKind() {
    return text()
        .map(TextDocumentClientCapabilities::getCompletion)
        .map(CompletionCapabilities::getCompletionItemKind)
        .map(CompletionItemKindCapabilities::getValueSet)
        .isPresent();
  }

  public boolean nestedSymbols() {
    return text()
        .map(TextDocumentClientCapabilities::getDocumentSymbol)
        .map(DocumentSymbolCapabilities::getHierarchicalDocumentSymbolSupport)
        .orElse(false);
  }

  public boolean anyKindInOutline() {
    return text()
        .map(TextDocumentClientCapabilities::getDocumentSymbol)
        .map(DocumentSymbolCapabilities::getSymbolKind)
        .map(SymbolKindCapabilities::getValueSet)
        .isPresent();
  }

  public boolean anyKindInSearch() {
    return workspace()
        .map(WorkspaceClientCapabilities::getSymbol)
        .map(SymbolCapabilities::getSymbolKind)
        .map(SymbolKindCapabilities::getValueSet)
        .isPresent();
  }

  /** The formats come in the order of preference. */
  public boolean markdown() {
    return text()
        .map(TextDocumentClientCapabilities::getHover)
        .map(HoverCapabilities::getContentFormat)
        .map(formats -> formats.indexOf(MarkupKind.MARKDOWN) == 0)
        .orElse(false);
  }

  public boolean parameterOffsets() {
    return text()
        .map(TextDocumentClientCapabilities::getSignatureHelp)
        .map(SignatureHelpCapabilities::getSignatureInformation)
        .map(SignatureInformationCapabilities::getParameterInformation)
        .map(ParameterInformationCapabilities::getLabelOffsetSupport)
        .orElse(false);
  }

  public boolean relatedPlaces() {
    return text()
        .map(TextDocumentClientCapabilities::getPublishDiagnostics)
        .map(PublishDiagnosticsCapabilities::getRelatedInformation)
        .orElse(false);
  }

  public boolean actionLiterals() {
    return text()
        .map(TextDocumentClientCapabilities::getCodeAction)
        .map(CodeActionCapabilities::getCodeActionLiteralSupport)
        .isPresent();
  }

  public boolean preparesRename() {
    return text()
        .map(TextDocumentClientCapabilities::getRename)
        .map(RenameCapabilities::getPrepareSupport)
        .orElse(false);
  }

  public boolean appliesEdits() {
    return workspace().map(WorkspaceClientCapabilities::getApplyEdit).orElse(false);
  }

  public boolean refreshesTokens() {
    return workspace()
        .map(WorkspaceClientCapabilities::getSemanticTokens)
        .map(SemanticTokensWorkspaceCapabilities::getRefreshSupport)
        .orElse(false);
  }

  public boolean refreshesHints() {
    return workspace()
        .map(WorkspaceClientCapabilities::getInlayHint)
        .map(InlayHintWorkspaceCapabilities::getRefreshSupport)
        .orElse(false);
  }

  public boolean refreshesLenses() {
    return workspace()
        .map(WorkspaceClientCapabilities::getCodeLens)
        .map(CodeLensWorkspaceCapabilities::getRefreshSupport)
        .orElse(false);
  }

  /** Whether the editor asks the user if {@link Commands#SET_INCLUDE_PATH} names no directory. */
  public boolean asksForDirectories() {
    return hasExperimental("asksForDirectories");
  }

  public boolean showsListings() {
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
